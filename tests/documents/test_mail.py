from email.message import EmailMessage

import pytest

from beamcli import read_document

ASKED = "Can we move the launch to June? The café tests need two more weeks."
ANSWER = "Yes, we launch on 9 June."


def mail(body=ANSWER, sender="Ivo Brandt <ivo@example.org>", subject="Re: Launch", hour=10, **options):
    message = EmailMessage()
    message["X-Virus-Scanned"] = "yes"
    message["From"], message["Subject"] = sender, subject
    message["Date"] = f"Mon, 3 Mar 2025 {hour:02}:00:00 +0000"
    message["Message-ID"] = f"<{hour}@example.org>"
    message.set_content(body, **options)
    return message


def mbox(*messages):
    return b"".join(b"From a@example.org Mon Mar  3 10:00:00 2025\n%b\n" % bytes(each) for each in messages)


QUESTION = mail(f"Hi Ivo,\n\n{ASKED}\n\nThanks,\nZoë", '"Müller, Zoë" <z@example.org>', "Launch", 9)


@pytest.mark.parametrize("name", ["a.mbox", "a.txt", "piped"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_thread_is_in_order_with_senders_as_speakers(read, turns, name, line_end):
    document = read(mbox(mail(), QUESTION, mail()).replace(b"\n", line_end), name)
    assert document.text == f"Launch.\n\nZoë Müller: {ASKED}\n\nIvo Brandt: {ANSWER}"
    assert (document.title, turns(document)) == ("Launch", [("Zoë Müller", ASKED), ("Ivo Brandt", ANSWER)])


def test_threads_stay_apart(read):
    document = read(mbox(QUESTION, mail("Tea is at four.", subject="Tea"), mail(hour=11)))
    assert document.text.endswith(f"{ANSWER}\n\nTea.\n\nIvo Brandt: Tea is at four.")
    assert (document.title, len(document.headings)) == (None, 2)


@pytest.mark.parametrize(
    "body",
    [
        f"{ANSWER}\n\nOn Mon, 3 Mar 2025 at 09:00, Zoë <z@example.org>\nwrote:\n\n> {ASKED}\n>> Older.",
        f"Am 03.03.2025 um 09:00 schrieb Zoë:\n> {ASKED}\n\n{ANSWER}",
        f"{ANSWER}\n\n-----Original Message-----\nFrom: Zoë\nSent: Monday\nTo: Ivo\n\n{ASKED}",
        f"{ANSWER}\n\n________________________________\nVon: Zoë\nGesendet: Montag\nAn: Ivo\n\n{ASKED}",
        f"{ANSWER}\n-- \nIvo Brandt\nWe build the best piers in the north.",
        f"Dear Ms. Müller,\n{ANSWER}\n\nKind regards,\n\nIvo Brandt\nHead of Piers, Acme Ltd.\n555 0100",
        f"{ANSWER}\n\nIvo\n\nSent from my phone",
        f"{ANSWER}\n\nThis message may be private. If received in error, please delete it.",
        f"{ANSWER}\n\nBest,\nIvo\n\nIf you are not the intended\nrecipient, delete this mail.",
    ],
)
def test_quotations_and_signatures_are_left_out(read, turns, body):
    assert turns(read(bytes(mail(body)), "a.eml")) == [("Ivo Brandt", ANSWER)]


@pytest.mark.parametrize(
    "body",
    [
        f"{ANSWER}\n\nThanks.\n\nThe ferry will not run that week.",
        f"{ANSWER}\n\nIvo\n\nP.S. The ferry will not run that week.",
        f"> When?\n{ANSWER}\n> And the ferry?\nThe ferry will not run that week.",
        f"{ANSWER}\n\nOn Monday the auditor wrote:\nThe ferry will not run that week.",
    ],
)
def test_the_senders_own_words_stay(read, body):
    text = read(bytes(mail(body)), "a.eml").text
    assert ANSWER in text
    assert text.endswith("The ferry will not run that week.")


@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-2", "windows-1250"])
def test_parts_are_decoded_as_they_declare(read, cte, charset):
    assert read(bytes(mail("Wałęsa śpi.", charset=charset, cte=cte))).text.endswith("Wałęsa śpi.")


def test_web_form_is_read_and_attachments_are_named(read, turns):
    message = mail("View this in a browser.")
    quote = f'<div>On 3 Mar 2025, Zoë wrote:</div><blockquote type="cite"><p>{ASKED}</p></blockquote>'
    message.add_alternative(f"<div>Yes, we launch on <s>2</s>9 June.</div>{quote}", subtype="html")
    message.add_attachment(b"%PDF", "application", "pdf", filename="plan.pdf")
    document = read(bytes(message))
    assert turns(document) == [("Ivo Brandt", ANSWER)]
    assert document.warnings == ("attachments were not read: plan.pdf",)


@pytest.mark.parametrize("quote", ["", "> ", None])
def test_forwarded_words_keep_their_writer(read, turns, quote):
    lines = ["From: Zoë Müller <z@example.org>", "Date: Monday", "Subject: Launch", "", ASKED]
    inline = (
        "" if quote is None else "Begin forwarded message:\n\n" + "\n".join(quote + line for line in lines)
    )
    message = mail(f"See below.\n\n{inline}", subject="Fwd: Launch")
    if quote is None:
        message.add_attachment(QUESTION)
    assert turns(read(bytes(message))) == [("Zoë Müller", ASKED), ("Ivo Brandt", "See below.")]


def test_mail_that_cannot_be_read_is_refused(refusal):
    sealed = bytes(mail()).replace(b"text/plain", b"application/pkcs7-mime")
    assert "encrypted" in refusal(sealed)
    assert "no words of its own" in refusal(bytes(mail("> Quoted.")))
    assert "not mail" in refusal("The sea rose.", "a.eml")


@pytest.mark.parametrize("ending", ["Ivo\nMonday\n\nTess\nFriday", "Thanks\nBudget approved\nOwner: Tess"])
def test_short_last_lines_are_not_taken_for_a_signature(read, ending):
    assert read(bytes(mail(f"{ANSWER}\n\nHere is the rota.\n\n{ending}"))).text.endswith(ending.split()[-1])


def test_any_kind_of_text_is_a_body(tmp_path):
    (tmp_path / "a.eml").write_text(
        "From: Tom Hale <t@example.com>\nContent-Type: text/markdown\n\nWe agree.\n"
    )
    assert read_document(tmp_path / "a.eml").text == "Tom Hale: We agree."


@pytest.mark.parametrize("limit", ["> 5 mg needs a signature.", ">5 mg", ">= 5 mg", "> £200\n> 10 days"])
def test_more_than_is_no_quotation(read, limit):
    quotes = ["On 3 Mar 2025, Zoë wrote:\n> 7 tablets came.", "> 2. And the ferry", "> 8 are\n> lost."]
    quote = f"\n\n{ANSWER}\n\n".join(quotes)
    text = read(bytes(mail(f"These need approval:\n{limit}\n\n{quote}")), "a.eml").text
    assert all(line in text for line in limit.split("\n"))
    assert not any(quoted in text for quoted in ("tablets", "ferry", "lost", "8 are", "wrote"))
