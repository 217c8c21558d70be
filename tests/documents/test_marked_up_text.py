import pytest

MARKDOWN = """\
---
title: Hidden
---
# Tide *tables*

[![Build](https://example.org/badge.svg)](https://example.org/ci) ![Logo][logo]

The [harbour office](https://example.org/office) prints `tides`
every ~~week~~ **day**.[^1]

```sh
print-tides --all
```

- [x] High water
- Low water &amp; slack

| Port | Range |
| --- | --- |
| Leith | 5 m |

<p align="center">Made by <b>the clerk</b>.<img src="x.png"></p>

[logo]: https://example.org/logo.png
[^1]: A footnote.
"""
STORY = [
    f"The harbour board met on day {day} and agreed to dredge the channel before the café reopens, because "
    "the ferry has twice run aground there and the fishing fleet can only leave at high water."
    for day in range(1, 4)
]
PAGE = f"""<!DOCTYPE html><html><head><title>Channel to be dredged</title>
<script>var menu = 1;</script></head>
<body><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav><article><h1>Channel to be dredged</h1>
<p>{STORY[0]}<sup><a href="#note">[1]</a></sup></p><h2>What comes next</h2><p>{STORY[1]}</p>
<pre>dredge --depth 4</pre><p>{STORY[2]}</p></article>
<footer>Subscribe to our newsletter</footer></body></html>"""
SRT = """\
1
00:00:01,000 --> 00:00:03,000
- <i>The tide turns</i>
at noon,

2
00:00:03,000 --> 00:00:05,000
{\\an8}so we leave in
1912

3
00:00:05,000 --> 00:00:06,000
boats. [gulls cry]

4
00:00:12,000 --> 00:00:14,000
Bring rope &amp; tea.
"""
VTT = """\
WEBVTT
Kind: captions

NOTE not spoken

opening
00:01.000 --> 00:03.000 align:start
<v Ann>The tide<00:02.000><c> turns</c>

00:03.000 --> 00:05.000
The tide turns
at noon.
"""


@pytest.mark.parametrize("name", ["README.md", "README.MD", "piped"])
def test_markdown_gives_its_prose(blocks, name):
    assert blocks(MARKDOWN, name) == [
        "Tide tables.",
        "The harbour office prints tides every day.",
        "High water.",
        "Low water & slack.",
        "Port; Range.",
        "Leith; 5 m.",
        "Made by the clerk.",
    ]


def test_markdown_is_cited_by_the_lines_of_its_file(read):
    document = read(MARKDOWN, "a.md")
    lines = [document.locate(document.text.index(word))[1] for word in ("Tide", "harbour", "every", "Leith")]
    assert lines == [4, 8, 9, 20]


@pytest.mark.parametrize(
    ("name", "encoding"), [("a.html", "utf-8"), ("A.HTM", "cp1252"), ("piped", "utf-16")]
)
def test_web_page_gives_its_article(blocks, capfd, name, encoding):
    expected = ["Channel to be dredged.", STORY[0], "What comes next.", *STORY[1:]]
    assert blocks(PAGE.encode(encoding), name) == expected
    assert capfd.readouterr() == ("", "")


def test_html_fragment_is_read(blocks):
    assert blocks("<h1>Tides</h1><p>The sea<br>rose.</p>") == ["Tides.", "The sea rose."]


def test_huge_page_is_read_without_its_menus(blocks):
    page = "<html><body><nav>Home</nav>" + "<p>The sea rose.</p>" * 16_000
    assert blocks(page) == ["The sea rose."] * 16_000


def test_page_that_only_a_browser_can_fill_is_refused(refusal):
    assert "no words" in refusal("<html><body><div id=app></div><script>start()</script></body></html>")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "Red &#x202e;sky&#27;."),
        ("a.html", "<p>Red &#x202e;sky&#27;.</p>"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nRed &#x202e;sky&#27;."),
    ],
)
def test_character_references_cannot_spell_controls(read, name, content):
    text = read(content, name).text
    assert text.startswith("Red sky")
    assert text.isprintable()


@pytest.mark.parametrize("name", ["a.srt", "a.txt", "piped"])
def test_srt_gives_running_prose(read, name):
    document = read(SRT.replace("\n", "\r\n"), name)
    assert document.text == "The tide turns at noon, so we leave in 1912 boats.\n\nBring rope & tea."
    assert document.locate(document.text.index("Bring")) == ("line", 17)


def test_scrolling_captions_are_not_doubled(read):
    assert read(VTT).text == "Ann: The tide turns at noon."


def test_format_overrides_the_suffix_and_the_content(read, refusal):
    assert read("<p>Tides</p>", "a.html", format="text").text == "<p>Tides</p>"
    assert read("*Tides*", "a.txt", format="markdown").text == "Tides"
    assert "no timed subtitles" in refusal("Tides.", format="srt")


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.md", "**Tides**\nThe sea rose."), ("a.html", "<p><b>Tides</b><br>The sea rose.</p>")],
)
def test_heading_made_with_a_line_break_is_closed(read, name, content):
    assert read(content, name).text.split() == ["Tides.", "The", "sea", "rose."]


@pytest.mark.parametrize("name", ["photo-gallery", "relatedStories", "teaser_list"])
def test_other_stories_inside_an_article_are_left_out(blocks, name):
    others = f'<div class="{name}"><p>A bakery opened in the north.</p><p>A bank closed its doors.</p></div>'
    assert blocks(PAGE.replace("<h2>", f"{others}<h2>")) == blocks(PAGE)


def test_article_in_a_wrapper_with_such_a_name_is_read(blocks):
    assert blocks(PAGE.replace("<article>", '<article class="gallery comments">')) == blocks(PAGE)


@pytest.mark.parametrize("tag", ["<font>", "<div>", "<b><span>"])
def test_unclosed_tags_lose_nothing(read, tag):
    assert read(f"<html><body>{f'{tag}The ferry left.<br>' * 3000}It sank.").text.count(".") == 3001


def test_nesting_past_the_limit_is_refused(refusal):
    assert "100 deep" in refusal("> " * 300 + "Deep.\n\nLost.", "a.md")
    assert "10,000 deep" in refusal("<div>" * 10_001, "a.html")


@pytest.mark.parametrize(
    ("name", "wrapper"), [("a.html", "<p>Notes.</p><pre>@</pre>"), ("a.md", "Notes.\n```\n@\n```")]
)
def test_preformatted_prose_is_read_and_code_is_not(blocks, name, wrapper):
    assert blocks(wrapper.replace("@", STORY[0].replace(" because ", " because\n")), name) == [
        "Notes.",
        STORY[0],
    ]
    assert blocks(wrapper.replace("@", "x = f(y)  # Add it up.\nreturn x[0]"), name) == ["Notes."]


def test_markdown_keeps_placeholders_and_every_cell(blocks):
    text = "Put <name> in `[[a|b]]`.\n\n| A |\n| - |\n| [[Page|One]] | a\\|b |"
    assert blocks(text, "a.md") == ["Put <name> in [[a|b]].", "A.", "One; a|b"]


def test_markdown_comparisons_stay_and_struck_paragraphs_go(blocks):
    text = (
        "If a<b and c>d, stop.\n\n<del>\n\nOld plan.\n\n</del>\n\n<div hidden>\n\nSecret.\n\n</div>\n\nEnd."
    )
    assert blocks(text, "a.md") == ["If a<b and c>d, stop.", "End."]


def test_markdown_transcript_has_turns(read, turns):
    document = read("**Ann:** Shall we sail?\n**Bo:** I think not.", "a.md")
    assert turns(document) == [("Ann", "Shall we sail?"), ("Bo", "I think not.")]


@pytest.mark.parametrize(
    ("source", "text"),
    [("- [ ] Budget approved", "[ ] Budget approved"), ("2019. It rained.", "2019. It rained.")],
)
def test_list_marks_that_mean_something_stay(read, source, text):
    assert read(source, "a.md").text == text


def test_definition_list_in_an_article_stays(read):
    prose = "<p>The board met in spring and agreed to dredge the channel.</p><p>It is shut until then.</p>"
    text = read(f"<html><body><article>{prose}<dl><dt>Fee<dd>5</dl></article>", "a.html").text
    assert text.endswith("Fee: 5")


@pytest.mark.parametrize("wrapper", ["article", "div", "main"])
@pytest.mark.parametrize(
    ("inserted", "words"),
    [
        ("<aside><p>Never moor here at low water.</p></aside>", "Never moor here at low water."),
        ("<aside class=note>Closed on Sundays</aside>", "Closed on Sundays."),
        ("<p>£4,200</p>", "£4,200."),
        ("<div class=notice><button>OK</button>No boats over ten metres</div>", "No boats over ten metres."),
        (f"<aside>“{STORY[1][:40].rpartition(' ')[0].upper()}”</aside>", None),
        ("<aside class=newsletter><p>Get our news every day.</p></aside>", None),
        ("<aside><b>Most read</b><ul><li><a href=/a>A whale is seen in the bay</a></ul></aside>", None),
    ],
)
def test_what_stands_amid_an_article_is_read_unless_it_is_furniture(blocks, wrapper, inserted, words):
    first, *rest = (f"<p>{paragraph}</p>" for paragraph in STORY)
    sidebar = "<aside><p>This site has covered the coast for years.</p></aside>"
    page = f"<html><body>{sidebar}<{wrapper}>{first}{inserted}{''.join(rest)}</{wrapper}>{sidebar}"
    assert blocks(page, "a.html") == [STORY[0], *filter(None, [words]), *STORY[1:]]


def test_an_articles_closing_aside_is_read(blocks):
    page = f"<article><p>{'<p>'.join(STORY)}</p><aside>Correction: the vote was put off.</aside></article>"
    assert blocks(page, "a.html") == [*STORY, "Correction: the vote was put off."]
