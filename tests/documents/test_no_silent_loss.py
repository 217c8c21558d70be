"""Known sentences, wrapped in random legal markup among words that a reader cannot see, come out whole."""

import random
from email.message import EmailMessage

import pytest

WORDS = ["harbour", "board", "ferry", "barge", "crane", "quay", "fleet", "tide", "timber", "storm", "café"]
GHOST = "never "
CLASSES = [
    "story",
    "commentary",
    "has-footnotes",
    "stock",
    "shared-text",
    "navy",
    "relatedness",
    "tag-gallery",
]
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "table", "style")
)
RUN = '<w:r><w:t xml:space="preserve">@</w:t></w:r>'

# For each markup, with @ for the content: a word, an unseen word, a paragraph, and what may hold one.
HTML = (
    ["@"] * 3
    + [
        f"<{tag}>@</{tag}>"
        for tag in ("b", "time", "ins", "abbr", "code", "label", "mark", "x-y", "font", "cite")
    ]
    + ['<a href="/x">@</a>', '<span class="commentary">@</span>', "<!-- x -->@", "@<wbr/>", "<![CDATA[@]]>"],
    [
        "<del>@</del>",
        "<s>@</s>",
        "<span hidden=''>@</span>",
        '<i style="DISPLAY: none">@</i>',
        '<b class="gone">@</b>',
    ],
    ["<p>@</p>", "<div>@</div>", "<ul><li>@</li></ul>", "<dl><dd>@</dd></dl>"],
    [f'<div class="{name}">@</div>' for name in CLASSES]
    + [
        "<blockquote>@</blockquote>",
        "<table><tr><td>@</td></tr></table>",
        "<form>@</form>",
        "<details>@</details>",
    ]
    + ["<div>" * 300 + "@" + "</div>" * 300],
)
MARKDOWN = (
    ["@"] * 3 + ["<u>@</u>", "[@](x)", "[[Page|@]]", "<!-- x -->@", "<time>@</time>"],
    ["<del>@</del>", "%%@%%", "<span hidden>@</span>"],
    ["@\n\n", "| @ |\n|-|\n\n", "> " * 40 + "@\n\n", "- " * 40 + "@\n\n", "1. > @\n\n"],
    ["@"],
)
DOCX = (
    [
        RUN,
        RUN.replace(
            "<w:t ", '<w:rPr><w:strike w:val="0"/><w:rPrChange><w:vanish/></w:rPrChange></w:rPr><w:t '
        ),
    ]
    + [f"<w:{tag}>{RUN}</w:{tag}>" for tag in ("ins", "hyperlink", "smartTag", "fldSimple", "moveTo")]
    + [f"<w:sdt><w:sdtContent>{RUN}</w:sdtContent></w:sdt>"],
    [
        RUN.replace("<w:t ", f"<w:rPr><w:{tag}/></w:rPr><w:t ")
        for tag in ("vanish", "dstrike", 'rStyle w:val="Gone"')
    ]
    + [f"<w:moveFrom>{RUN}</w:moveFrom>"],
    ["<w:p>@</w:p>", "<w:p><w:pPr><w:rPr><w:strike/></w:rPr></w:pPr>@</w:p>"],
    [
        "<w:tbl><w:tr><w:tc>@</w:tc></w:tr></w:tbl>",
        "<w:sdt><w:sdtContent>@</w:sdtContent></w:sdt>",
        "<w:p><w:r><w:pict><w:txbxContent>@</w:txbxContent></w:pict></w:r></w:p>",
    ],
)
ODT = (
    ["@", "<text:span>@</text:span>", "<text:a>@</text:a>", "<text:date>@</text:date>", "<text:bookmark/>@"],
    [
        '<text:span text:style-name="Gone">@</text:span>',
        "<office:annotation><text:p>@</text:p></office:annotation>",
    ],
    ["<text:p>@</text:p>", "<text:list><text:list-item><text:p>@</text:p></text:list-item></text:list>"],
    [
        "<text:section>@</text:section>",
        "<table:table><table:table-row><table:table-cell>@</table:table-cell></table:table-row></table:table>",
    ],
)
RTF = (
    [
        "@",
        "{\\b @}",
        "\\i @\\i0 ",
        "{\\v\\v0 @}",
        "{\\super\\plain @}",
        '{\\field{\\*\\fldinst HYPERLINK "x"}{\\fldrslt @}}',
    ],
    ["{\\v @}", "\\strike @\\strike0 ", "{\\deleted\\strike0 @}", "{\\*\\unknown @}"],
    ["\\pard @\\par\n", "\\trowd\\cellx900\\pard\\intbl @\\cell\\row\\pard\n"],
    ["{@}"],
)
VTT = (
    ["@", "<i>@</i>", "<c.loud>@</c>", "<00:00:01.000>@", "@\n"],
    ["[@] "],
    ["0:0:1.5 --> 0:0:2.0\n@\n\n"],
    ["@"],
)


def marked_up(generator, markup, sentences):
    words, ghosts, paragraphs, containers = markup
    pieces = []
    for sentence in sentences:
        first, *rest = (f"{word} " for word in sentence.split())
        piece = words[0].replace("@", first)
        for word in rest:
            piece += generator.choice(ghosts).replace("@", GHOST) * (generator.random() < 0.2)
            piece += generator.choice(words).replace("@", word)
        piece = generator.choice(paragraphs).replace("@", piece)
        for _ in range(generator.randrange(3)):
            piece = generator.choice(containers).replace("@", piece)
        pieces.append(piece)
    return "".join(pieces)


def page(body):
    return f"<html><style>.gone {{ text-decoration: line-through }}</style><body>{body}</body></html>"


def mail(body):
    message = EmailMessage()
    message["Subject"] = ""
    message.set_content(page(body), subtype="html")
    return bytes(message)


FORMATS = {
    "html": (HTML, page),
    "eml": (HTML, mail),
    "epub": (
        HTML,
        lambda body: {
            "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
            "a.opf": '<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>',
            "a.xhtml": page(body),
        },
    ),
    "md": (MARKDOWN, str),
    "docx": (
        DOCX,
        lambda body: {
            "word/document.xml": f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>',
            "word/styles.xml": f'<w:styles xmlns:w="{WORD}"><w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr>'
            '</w:style><w:style w:styleId="Gone"><w:basedOn w:val="A"/></w:style></w:styles>',
        },
    ),
    "odt": (
        ODT,
        lambda body: {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {ODF}><office:automatic-styles>"
            '<style:style style:name="Gone" style:family="text"><style:text-properties text:display="none"/>'
            f"</style:style></office:automatic-styles><office:body><office:text>{body}</office:text>"
            "</office:body></office:document-content>",
        },
    ),
    "rtf": (RTF, lambda body: f"{{\\rtf1\\ansi {body}}}".replace("é", "\\'e9")),
    "vtt": (VTT, lambda body: f"WEBVTT\n\n{body}"),
}


@pytest.mark.parametrize("suffix", FORMATS)
def test_sentences_come_out_whole_and_in_order(read, zipped, suffix):
    markup, save = FORMATS[suffix]
    for seed in range(60):
        generator = random.Random(seed)
        sentences = [
            f"The {' '.join(generator.choices(WORDS, k=generator.randint(4, 25)))}." for _ in range(8)
        ]
        saved = save(marked_up(generator, markup, sentences))
        text = read(zipped(saved) if isinstance(saved, dict) else saved, f"a.{suffix}").text
        assert " ".join(text.split()) == " ".join(sentences), seed
