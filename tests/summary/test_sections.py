"""What the parts of a contract, or of minutes, say of their sentences."""

import pytest

from beamcli.summary.salience.structure import is_housekeeping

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


@pytest.mark.parametrize(
    "opening", ["The Landlord lets the playing fields to the Tenant", "The Tenant takes the playing fields"]
)
def test_a_contracts_summary_says_who_its_parties_are(summarizer, opening):
    parties = '(1) Orr Town Council ("the Landlord"); and\n\n(2) Fenn Rugby Club Limited ("the Tenant").'
    grant = f"{opening} for twenty years from the date of this Lease."
    summary = summarizer.summarize(LEASE.replace("1. RENT", f"{parties}\n\n{grant}\n\n1. RENT")).summary
    assert '("the Landlord"). (2) Fenn Rugby Club' in summary and grant in summary


@pytest.mark.parametrize(
    "text",
    [
        "Minutes\n\nPresent: Ann Lee and Bo Chen came.",
        "Minutes\n\n2. MINUTES OF 19 NOVEMBER\n\nThese were agreed and signed.",
    ],
)
def test_who_came_and_the_last_minutes_are_housekeeping(outline_of, text):
    assert is_housekeeping(outline_of(text).sentences[-1])


def test_what_stands_under_welcome_is_not_housekeeping(outline_of):
    assert not is_housekeeping(
        outline_of("Guide\n\n1. Welcome\n\nBerth books places at a quay.").sentences[-1]
    )


def test_a_heading_does_not_seem_to_cover_a_later_sections_sentence(summarizer):
    rest = "The depot holds forty vans. Drivers start at six. The yard is swept on Fridays."
    dropped, decided = "Buy ten diesel vans in May.", "We decided to lease ten electric vans from June."
    text = f"# Fleet\n\n{rest}\n\n## Rejected options\n\n{dropped}\n\n## Decision\n\n{decided}\n\n{rest}"
    summary = summarizer.summarize(text, require=["diesel"]).summary
    assert f"Rejected options. {dropped} Decision. {decided}" in summary
