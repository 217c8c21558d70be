"""The public documents that data/public.tsv marks. Their text is other people's, and is kept elsewhere.

A row has a source, a path in it, and three lists of sentences: the main point, what matters next, and those
that are clear alone. A source is a Debian 12 package, or an NLTK corpus as `nltk:NAME`.
"""

import gzip
import os
import re
import subprocess
import tempfile
import zlib
from pathlib import Path

from beamcli.text.words import PLAIN_WORD

_KEY_WORDS = 6
_MAN_SETTINGS = {"MANWIDTH": "80", "LC_ALL": "C.UTF-8"}


def key_of(sentence):
    """A sentence is known by a hash of its last words, which outlasts most changes to the readers."""
    return f"{zlib.crc32(' '.join(PLAIN_WORD.findall(sentence)[-_KEY_WORDS:]).encode()):08x}"[:5]


def file_of(source, path, packages):
    """A name that tells its format, and its bytes. Debian's packages are unpacked in `packages`."""
    if source.startswith("nltk:"):
        return "text.txt", _from_corpus(source.removeprefix("nltk:"), path).encode()
    file = _unpacked(source, packages) / path
    if "/man/" in path:
        page = subprocess.run(["man", "-l", file], env=os.environ | _MAN_SETTINGS, capture_output=True)
        page.check_returncode()
        return "page.txt", page.stdout
    data = file.read_bytes()
    return file.name.removesuffix(".gz"), gzip.decompress(data) if file.suffix == ".gz" else data


def _unpacked(package, packages):
    if not (packages / package).exists():
        packages.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
            subprocess.run(["dpkg-deb", "-x", *Path(scratch).glob("*.deb"), packages / package], check=True)
    return packages / package


def _from_corpus(corpus, path):
    """`path` may end in `#N`, for one of the articles in a file."""
    import nltk

    name, _, article = path.partition("#")
    with nltk.data.find(f"corpora/{corpus}/{name}").open() as file:
        text = file.read().decode(errors="replace").replace("\r", "")
    if article:
        return text.split("\n\n")[int(article)]
    return "\n\n".join(map(_untagged, re.split(r"\n\s*\n", text))) if corpus.endswith("_tagged") else text


def _untagged(paragraph):
    """From a line of word_TAG for each sentence. One with no stop keeps its line."""
    from nltk.tokenize.treebank import TreebankWordDetokenizer

    words = ([word.rsplit("_", 1)[0] for word in line.split()] for line in paragraph.splitlines())
    lines = (TreebankWordDetokenizer().detokenize(own) for own in words if own)
    text = re.sub(r'(?<=[.?!"])\n', " ", "\n".join(lines))
    return re.sub(r" ?(’) (?=(?:s|t|ll|re|ve|d|m)\b)| (?=[.,”](?:\s|$))|(?<=“) ", r"\1", text)
