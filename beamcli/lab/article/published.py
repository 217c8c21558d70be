"""The facts of Mike Cvet's article: its texts, its six runs and its temperature figure."""

from typing import NamedTuple

from beamcli.options import Options

TEXTS_URL = "https://raw.githubusercontent.com/mikecvet/beam/a5c930a1d205a7fd851263ce953323671c84f127/corpora"
TEXTS_SHA256 = {
    "wiki-beam.txt": "f8a776f9edd852d51fbfb835179a5aa3cb1cee4a8dc75ab9f9f397e82e214b11",
    "wiki-buffalo.txt": "6b87f3e4e8d8d7d60e6a306038a18870f3267450805025f77df626d1c6b94b48",
    "wiki-fox.txt": "83a041fadab120d0785d8235314309af70817ba35e1a2e97f4145efc02abd7ec",
}

FIGURE_LOGITS = (3.123, 5.0, 3.234, 2.642, 2.466, 3.3532, 3.8, 2.911)
# What the top class gets at each temperature.
FIGURE_PEAKS = {0.5: 0.8257, 1.0: 0.4727, 2.0: 0.2678, 4.0: 0.1869, 8.0: 0.1536}

_BUFFALO_PROMPT = "summarize the linguistic construct in the following text"


class PublishedRun(NamedTuple):
    name: str
    file: str
    options: Options
    summary: str
    score: float | None  # the greedy run was published without one


RUNS = (
    PublishedRun(
        "fox-greedy",
        "wiki-fox.txt",
        Options(raw=True, greedy=True),
        "the phrase is used in the annual Zaner-Bloser National Handwriting Competition. it is used "
        "for typing typewriters and keyboards, typing fonts. the phrase is used in the earliest known"
        " use of the phrase.",
        None,
    ),
    PublishedRun(
        "fox-beam4",
        "wiki-fox.txt",
        Options(raw=True, beam=4),
        '"the quick brown fox jumps over the lazy dog" is an English-language pangram. the phrase is '
        "commonly used for touch-typing practice, typing typewriters and keyboards. it is used in the"
        " annual Zaner-Bloser National Handwriting Competition.",
        -15.394095,
    ),
    PublishedRun(
        "fox-beam4-t4",
        "wiki-fox.txt",
        Options(raw=True, beam=4, temperature=4.0),
        '"the quick brown fox jumps over the lazy dog" is an English-language pangram. it is commonly'
        " used for touch-typing practice, testing typewriters and computer keyboards. earliest known "
        'use of the phrase started with "A"',
        -287.362014,
    ),
    PublishedRun(
        "buffalo-beam4",
        "wiki-buffalo.txt",
        Options(raw=True, beam=4, prompt=_BUFFALO_PROMPT),
        '"buffalo' + " buffalo" * 59,
        -3.673337,
    ),
    PublishedRun(
        "buffalo-beam4-t4",
        "wiki-buffalo.txt",
        Options(raw=True, beam=4, temperature=4.0, prompt=_BUFFALO_PROMPT),
        '"Buffalo' + " buffalo" * 59,
        -361.662665,
    ),
    PublishedRun(
        "buffalo-beam4-t4-decay",
        "wiki-buffalo.txt",
        Options(raw=True, beam=4, temperature=4.0, decay=True, prompt=_BUFFALO_PROMPT),
        '"Buffalo buffalo" is grammatically correct sentence in English, often presented as an '
        "example of how homophonies can be used to create complicated language constructs through "
        "unpunctuated terms and sentences. it uses three distinct meanings:An attributive noun "
        "(acting",
        -354.506766,
    ),
)
