import io
import os
import random
import subprocess
import sys
import threading

import pytest

from beamcli.documents import find_documents, read_document
from beamcli.errors import InputError

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs named pipes and symbolic links")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.pdf", "is empty"),
        (b"\xef\xbb\xbf \r\n", "a.txt", "is empty"),
        (b"--- ***", "a.txt", "no words"),
        (random.Random(5).randbytes(2000), "a.txt", "binary"),
        (bytes(100), "a.txt", "binary"),
        (b"\x7fELF\x02\x01\x01\x00\x00", "program", "binary"),
        (b"\x89PNG\r\n\x1a\n", "a.txt", "OCR"),
        (b"\x1f\x8b\x08", "a.txt.gz", "unpack"),
        (b"\xd0\xcf\x11\xe0", "a.docx", "password"),
        (b"{\\rtf1 {Tides", "piped", "cut short"),
        (b"\xd0\xcf\x11\xe0" + "__substg1.0_0037".encode("utf-16-le"), "piped", "Outlook"),
        (b"\xd0\xcf\x11\xe0" + "PowerPoint Document".encode("utf-16-le"), "a.pptx", "PowerPoint 97"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "a.doc", "cannot be read as .doc"),
        (b"a\n" * 2_000_001, "a.txt", "2,000,000 lines"),
        (b"port,range\n", "A.CSV", "CSV"),
        (b'port,range\nLeith,5\n"Oban, west",4\n', "piped", "CSV"),
        (b"port;range\nLeith;5\nOban;4\nWick;3\n", "piped", "CSV"),
        (b'{"text": "The **sea** rose."}\n', "piped", "beamcli batch"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_prose_is_refused_with_its_cause(refusal, content, name, cause):
    assert cause in refusal(content, name)


def test_prose_with_commas_is_not_taken_for_a_table(blocks):
    assert blocks("Yes, it rose.\nNo, it fell.\nWell, it did.\nOh, did it?")[0] == "Yes, it rose."


def test_missing_sample_says_how_to_get_it(tmp_path):
    with pytest.raises(InputError, match="beamcli samples"):
        read_document(tmp_path / "wiki-fox.txt")
    with pytest.raises(InputError, match=r"^no such file; check the path$"):
        read_document(tmp_path / "other.txt")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="needs a user whom permissions bind")
def test_lack_of_permission_is_named(tmp_path):
    (tmp_path / "file").touch(mode=0)
    (tmp_path / "folder").mkdir(mode=0)
    found = list(find_documents([str(tmp_path)]))
    assert len(found) == 2
    for path in found:
        with pytest.raises(InputError, match="permission denied"):
            read_document(path)
    (tmp_path / "folder").chmod(0o700)


def test_odd_name_is_the_id(read, tmp_path):
    name = "-Łódź [1] $x 100%.TXT"
    assert read("The sea rose.", name).id == str(tmp_path / name)


def test_endless_stdin_is_refused(monkeypatch):
    class Endless(io.RawIOBase):
        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = b"y" * len(buffer)
            return len(buffer)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Endless())))
    with pytest.raises(InputError, match="more than 50 MB"):
        read_document("-")


@posix_only
def test_named_pipe_is_read(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_text, args=["The sea rose."], daemon=True).start()
    assert read_document(pipe).text == "The sea rose."


def test_plain_stdin_in_a_c_locale_loads_no_format_library():
    program = (
        "import sys; from beamcli.documents import read_document; print(ascii(read_document('-').text));"
        "print({'anydoc', 'chardet', 'email', 'http', 'lxml', 'markdown_it', 'office_oxide', 'pypdfium2',"
        "'rapidocr', 'trafilatura'} & set(sys.modules))"
    )
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = subprocess.check_output([sys.executable, "-c", program], input="café".encode(), env=environment)
    assert output.split() == [b"'caf\\xe9'", b"set()"]


def test_folders_are_walked_in_name_order_without_hidden_files(tmp_path):
    for name in ["c.txt", "b/2.txt", "b/1.txt", "a.txt", ".git/x", "b/.hidden", "~$a.docx", "Thumbs.db"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    expected = [str(tmp_path / name) for name in ["a.txt", "b/1.txt", "b/2.txt", "c.txt"]]
    assert list(find_documents(["-", str(tmp_path), "missing"])) == ["-", *expected, "missing"]


@posix_only
def test_walk_survives_loops_and_pipes_and_reports_broken_links(tmp_path):
    (tmp_path / "a.txt").touch()
    (tmp_path / "broken").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert list(find_documents([str(tmp_path)])) == [str(tmp_path / "a.txt"), str(tmp_path / "broken")]


def test_empty_folder_is_reported(tmp_path):
    (path,) = find_documents([str(tmp_path)])
    with pytest.raises(InputError, match="folder with no documents"):
        read_document(path)
