"""Web pages: the article and its title, without menus, footers, comments or code."""

import warnings

from beamcli.documents.flow import from_blocks
from beamcli.documents.markup import html_blocks
from beamcli.documents.prose import Block, Content

# Finding the article takes more than linear time. A page with more tags is a book or a manual.
_MAX_TAGS_TO_SEARCH = 30_000
_NOT_PROSE = ["//pre", "//figcaption", "//sup[a]", "//a[sup]", "//*[@class='mw-editsection']"]
# trafilatura's own names for the elements that it keeps.
_HTML_TAGS = {
    "cell": "td",
    "item": "li",
    "lb": "br",
    "list": "ul",
    "quote": "blockquote",
    "row": "tr",
}


def read(html: str) -> Content:
    blocks = _article(html) if html.count("<") <= _MAX_TAGS_TO_SEARCH else []
    # Some pages are a bare fragment, or one preformatted text.
    return from_blocks(blocks or html_blocks(html) or html_blocks(html, keep_preformatted=True))


def _article(html: str) -> list[Block]:
    # Its HTTP library warns on import about optional parts that are never used here.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import trafilatura
        from lxml import etree
        from trafilatura.metadata import extract_title
        from trafilatura.settings import Document

    page = trafilatura.load_html(html)
    if page is None:
        return []
    title = " ".join((extract_title(page) or "").split())
    article = trafilatura.bare_extraction(page, include_comments=False, prune_xpath=_NOT_PROSE)
    if not isinstance(article, Document):
        return []
    for element in article.body.iter():
        element.tag = (
            element.get("rend", "h2") if element.tag == "head" else _HTML_TAGS.get(element.tag, element.tag)
        )
    blocks = html_blocks(etree.tostring(article.body, encoding="unicode", method="html"))
    if title and blocks and not any(" ".join(block.text.split()).startswith(title) for block in blocks[:3]):
        blocks.insert(0, Block(title, 1))
    return blocks
