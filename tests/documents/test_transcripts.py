from xml.sax.saxutils import escape

import pytest

CUES = [
    ("Mara Holt", "We need to settle the"),
    ("Mara Holt", "launch date today."),
    ("Ivo Brandt", "I cannot finish before May."),
    ("Mara Holt", "Then I will move it."),
]
TURNS = [("Mara Holt", "We need to settle the launch date today."), *CUES[2:]]
NAMED = {
    "Teams VTT": ("WEBVTT\n\n", "9f-4a/{n}-0\n00:00:0{n}.000 --> 00:00:0{m}.000\n<v {name}>{words}</v>\n\n"),
    "Teams, older": ("", "0:0:{n}.0 --> 0:0:{m}.0\n{name}\n{words}\n"),
    "Teams": ("Mara Holt started transcription\n\n", "{name}   0:0{n}\n{words}\n\n"),
    "Zoom VTT": ("WEBVTT\n\n", "{m}\n00:00:0{n}.000 --> 00:00:0{m}.000\n{name}: {words}\n\n"),
    "Zoom captions": ("", "[{name}] 14:02:0{n}\n{words}\n\n"),
    "Zoom chat": ("", "14:02:0{n} From {name} to Everyone:\n\t{words}\n"),
    "WhisperX": ("", "{m}\n00:00:0{n},000 --> 00:00:0{m},000\n[{name}]: {words}\n\n"),
    "time first": ("", "[00:10:0{n}] {name}: {words}\n"),
    "time in brackets": ("", "{name} (00:0{n}):\n{words}\n\n"),
}
UNNAMED = {
    "Whisper": "[00:0{n}.000 --> 00:0{m}.000]  {words}\n",
    "faster-whisper": "[{n}.00s -> {m}.00s] {words}\n",
    "YouTube panel": "0:0{n}\n{words}\n",
    "YouTube lines": "0:0{n} {words}\n",
    "YouTube panel, newer": "0:0{n}{n} seconds{words}\n",
    "YouTube SBV": "0:00:0{n}.000,0:00:0{m}.000\n{words}\n\n",
    "double-spaced SRT": "{m}\n\n00:00:0{n},000 --> 00:00:0{m},000\n\n{words}\n\n\n\n",
    "odd times": "{m}\n-00:00:0{n}:12-->00:00:0{m}, 5 X1:40\n{words}\n\n",
}


def export(cue):
    return "".join(cue.format(n=n, m=n + 1, name=name, words=words) for n, (name, words) in enumerate(CUES))


@pytest.fixture(params=["txt", "docx"])
def saved(request, read, zipped):
    def as_docx(text):
        body = "".join(f"<p><r><t>{escape(line)}</t></r></p>" for line in text.split("\n"))
        return read(zipped({"word/document.xml": f"<document><body>{body}</body></document>"}))

    return as_docx if request.param == "docx" else lambda text: read(text.replace("\n", "\r\n"), "a.txt")


@pytest.mark.parametrize("program", NAMED)
def test_export_gives_each_speakers_sentences(saved, turns, program):
    head, cue = NAMED[program]
    document = saved(head + export(cue))
    assert turns(document) == TURNS
    assert document.text == "\n\n".join(f"{name}: {words}" for name, words in TURNS)


@pytest.mark.parametrize("program", UNNAMED)
def test_export_with_no_names_gives_running_prose(saved, program):
    assert saved(export(UNNAMED[program])).text.split() == " ".join(words for _, words in CUES).split()


def cues(*texts):
    return "".join(f"00:0{n}.000 --> 00:0{n + 1}.000\n{text}\n\n" for n, text in enumerate(texts))


def test_two_people_are_never_one_i(read, blocks, turns):
    assert blocks(cues("- I did it.\n- I did not."), "a.srt") == ["I did it.", "I did not."]
    document = read(cues("<v Ann>I did.</v><v Bo>I did.</v>", ">> I did not."), "a.vtt")
    assert turns(document) == [("Ann", "I did."), ("Bo", "I did.")]
    assert document.text.endswith("\n\nI did not.")


def test_interjection_does_not_cut_a_sentence(read, turns):
    document = read(cues("<v Ann>We will not", "<v Bo>Yeah.", "<v Ann>sail today."), "a.vtt")
    assert turns(document) == [("Ann", "We will not sail today."), ("Bo", "Yeah.")]
    assert [document.locate(document.text.index(word))[1] for word in ("will", "sail", "Yeah")] == [2, 8, 5]


def test_words_said_twice_are_kept(read):
    assert read(cues("No.", "No.", "No."), "a.srt").text == "No. No. No."


def test_speech_is_not_taken_for_markup_or_times(read):
    said = ["Keep a <b and c> d.", "We meet at", "10:30", "in room", "12", "as agreed."]
    assert read(cues(*said), "a.srt").text == " ".join(said)


@pytest.mark.parametrize(
    "text",
    [
        "9:00 We open the doors.\n9:30 We serve tea.\n10:00 You may leave.",
        "Welcome 9:00\nTea is served.\nLunch 12:30\nSoup is served.",
        "00:00:01 INFO We started.\n00:00:02 ERROR We stopped.",
    ],
)
def test_agendas_and_logs_keep_their_times(read, text):
    assert read(text).text.count(":") == text.count(":")


def test_speech_with_no_punctuation_is_cut_and_says_so(read):
    document = read(
        cues(*[f"and then boat {n} left the quay and went out to the open sea" for n in range(9)]), "a.vtt"
    )
    assert len(document.text.split("\n\n")) == 3
    assert "no punctuation" in document.warnings[0]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (cues("Ann: Can we go?", "ivo's phone: I can.", "Ann: Good."), "ivo's phone"),
        ("Ann   0:01\nCan we go?\nivo's phone   0:02\nI can.\nAnn   0:03\nGood.", "ivo's phone"),
        ("[SPEAKER_00]: Can we go?\n[SPEAKER_01]: I can.\n[SPEAKER_00]: Good.", "SPEAKER_01"),
    ],
)
def test_any_display_name_is_a_speaker(read, turns, text, name):
    assert turns(read(text))[1] == (name, "I can.")
