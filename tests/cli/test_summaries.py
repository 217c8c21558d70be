import json
from dataclasses import replace

from beamcli.render.summaries import json_line, summary_text
from beamcli.results import Citation, Source, Summary

SUMMARY = Summary(
    id="a", summary="Rain fell. It froze.", score=-1.5, token_ids=[1], finish="eos", warnings=[]
)


def test_cite_puts_each_source_under_its_sentence():
    rain = Source(start=0, end=9, text="Rain\nfell", line=3)
    night = Source(start=20, end=29, text="all night", page=2)
    citations = (
        Citation(sentence="Rain fell.", sources=(rain, night)),
        Citation(sentence="It froze.", sources=()),
    )
    assert summary_text(replace(SUMMARY, citations=citations), cite=True).splitlines() == [
        "Rain fell.",
        "    line 3: Rain fell",
        "    page 2: all night",
        "It froze.",
        "    no matching passage",
    ]


def test_alternatives_are_ranked_with_their_scores():
    summary = replace(SUMMARY, alternatives=(replace(SUMMARY, summary="It rained.", score=-2),))
    assert (
        summary_text(summary)
        == "1. score -1.50000\n    Rain fell. It froze.\n2. score -2.00000\n    It rained."
    )


def test_text_and_names_cannot_command_the_terminal():
    text = summary_text(replace(SUMMARY, summary="a\x1b[2J\nb"), label="x\n\x9b.txt")
    assert text == "==> x\\n\\x9b.txt <==\na\\x1b[2J\nb"


def test_a_json_line_is_one_printable_line_that_reads_back_the_same():
    record = {"id": "caf\udce9\x85", "summary": "Łódź\u2028\x9b\U000e0001"}
    line = json_line(record)
    assert line.isprintable()
    assert "Łódź" in line
    assert json.loads(line.encode()) == record
