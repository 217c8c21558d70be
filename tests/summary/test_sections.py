"""Which heading a clause stands under."""

import pytest

LEASE = """LEASE

1. RENT

1.1 Amount. The tenant shall pay 900 pounds a month.

1.2 The rent is due on the first day of each month.

2.1 Force Majeure. Neither party is liable for a delay that a flood or a strike has caused.

(a) A delay of a year ends the lease.

2.2 A sales force may not use the premises for any purpose at all.

3. Notices. Every notice must be in writing.

Signed in Leeds by both parties on the third of May.
"""


@pytest.mark.parametrize(
    ("start", "headings"),
    [
        ("The tenant shall", ["1.1 Amount.", "1. RENT."]),
        ("1.2 The rent", ["1. RENT."]),
        ("Neither party", ["2.1 Force Majeure."]),
        ("(a) A delay", ["2.1 Force Majeure."]),
        ("2.2 A sales", []),
        ("Every notice", ["3. Notices."]),
        ("Signed in", []),
    ],
)
def test_a_clause_stands_under_its_own_name_and_number(outline_of, start, headings):
    (sentence,) = [own for own in outline_of(LEASE).sentences if own.text.startswith(start)]
    assert [own.text for own in sentence.headings() if own.index] == headings


def test_a_numbered_list_does_not_end_its_section(outline_of):
    text = (
        "2.1 Setting up\n\nDo these things in turn.\n\n3. Open the valve.\n\n4. Close the lid.\n\nThen wait."
    )
    assert outline_of(text).sentences[-1].heading.text == "2.1 Setting up."


def test_an_answer_is_the_clause_of_that_name_under_no_other_heading(summarizer):
    summary = summarizer.summarize(LEASE, about="force majeure", words=20).summary
    assert "Force Majeure. Neither party is liable" in summary and "RENT" not in summary
