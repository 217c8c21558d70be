"""Web pages: the article and its title, without menus, footers, comments, galleries or code.

trafilatura says where the article is. Its words come from `markup`, since trafilatura drops some from the
middle of sentences, and whole sections for a part of a class name.
"""

import re
import warnings
from collections.abc import Callable
from itertools import accumulate, pairwise

from beamcli.documents.flow import from_blocks
from beamcli.documents.prose import Block, Content, is_closed
from beamcli.documents.web.markup import Page, Region, parse_html

# Finding the article takes more than linear time. A page with more tags is a book or a manual.
_MAX_TAGS_TO_SEARCH = 30_000
_WORD = re.compile(r"[^\W\d_]+")
_TERM = re.compile(r"\w+")
# With no stop at its end, a line needs a figure or three words, unlike "Share" or "Read more".
_SAYS_SOMETHING = re.compile(r"\d|\s\S++\s")
# A block's opening tells whether it was found, and a huge one would take many times its size.
_OPENING = 2000
_NAME_PART = re.compile(r"[A-Z]?[a-z]+")
_STATES = ("has-", "is-", "with-", "no-", "tag-", "category-", "format-")
_OTHER_STORIES = re.compile(r"gallery|slideshow|carousel|teasers?|related|recommended|trending|promos?")
_FURNITURE = re.compile(
    r"comments?|sidebar|footer|nav|menu|share|sharing|social|newsletter|subscribe|signup|cookies?|consent"
    r"|ads?|advert|advertisement|sponsored|author|bio|byline|caption|credit|modal|popup|banner|paywall"
    rf"|references|reflist|navbox|copyright|{_OTHER_STORIES.pattern}"
)
_MOST_OF_IT = 0.75
_LEAST_OF_THE_PROSE = 0.25


def read(html: str) -> Content:
    page = parse_html(html)
    found, title = _search(html) if html.count("<") <= _MAX_TAGS_TO_SEARCH else (set(), page.title)
    blocks = [page.blocks[index] for index in _article(page, found)]
    content = from_blocks(blocks, title=title)
    if title and blocks and not any(_words(block.text) == _words(title) for block in content.blocks[:5]):
        headline = next((block for block in page.blocks if _words(block.text) == _words(title)), None)
        if not blocks[0].level and (found or headline):
            content.blocks.insert(0, Block(content.title or "", 1))
    return content


def _search(html: str) -> tuple[set[tuple[str, str]], str]:
    """The pairs of neighbouring words in what trafilatura takes for the article, and the page's title."""
    # Its HTTP library warns on import about optional parts that are never used here.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        import trafilatura
        from trafilatura.metadata import extract_title
        from trafilatura.settings import Document

    tree = trafilatura.load_html(html)
    if tree is None:
        return set(), ""
    title = " ".join((extract_title(tree) or "").rstrip("¶").split())  # less its permalink
    article = trafilatura.bare_extraction(tree, include_comments=False)
    lines = article.body.itertext() if isinstance(article, Document) else []
    return {pair for line in lines for pair in _pairs(line)}, title


def _article(page: Page, found: set[tuple[str, str]]) -> list[int]:
    """The blocks that were found, and the other prose in the element that holds most of them."""
    blocks = page.blocks
    everything = range(len(blocks))
    is_prose = [is_closed(blocks[index].text) and index not in page.links for index in everything]
    lengths = [0 if index in page.asides else len(blocks[index].text) for index in everything]
    chosen = [bool(found and lengths[index]) and _is_among(blocks[index].text, found) for index in everything]
    weights = list(accumulate(map(int.__mul__, lengths, chosen), initial=0))
    furniture = _named(page, _FURNITURE, weights)
    prose = sum(lengths[index] for index in everything if is_prose[index] and not furniture[index])
    if weights[-1] <= _LEAST_OF_THE_PROSE * prose:
        weights = list(accumulate(lengths, initial=0))
        chosen = [bool(lengths[index]) and (index not in page.links or not prose) for index in everything]
        furniture = _named(page, _FURNITURE, weights)
    body = next((each for each in page.regions if _holds_most(each, weights)), Region(0, len(blocks), ""))
    paragraphs = [index for index in range(body.start, body.end) if chosen[index] and is_prose[index]]
    amid = range(paragraphs[0], paragraphs[-1]) if paragraphs else range(0)
    is_repeat = _repeats_of([blocks[index].text for index in paragraphs] if page.asides else [])
    for index in reversed(range(body.start, body.end)):
        block = blocks[index]
        if index in page.asides and (not (page.asides[index] or index in amid) or is_repeat(block.text)):
            continue  # a sidebar, or a quotation pulled from the text
        opens_section = block.level and index + 1 < body.end and chosen[index + 1]
        is_line = (
            not block.level and (index in amid or index in page.asides) and _SAYS_SOMETHING.search(block.text)
        )
        is_own = (block.is_item or is_line) and index not in page.links
        chosen[index] |= bool(is_prose[index] or opens_section or is_own) and not furniture[index]
    other_stories = _named(page, _OTHER_STORIES, weights, fewest_blocks=2)
    return [index for index in everything if chosen[index] and not other_stories[index]]


def _repeats_of(texts: list[str]) -> Callable[[str], bool]:
    """Whether a text runs, figures and all, as one of `texts` does."""

    def runs(text: str) -> list[tuple[str, str]]:
        return list(pairwise(_TERM.findall(text[:_OPENING].lower())))

    known = {run for text in texts for run in runs(text)}
    return lambda text: bool(own := runs(text)) and known.issuperset(own)


def _named(page: Page, names: re.Pattern[str], weights: list[int], fewest_blocks: int = 1) -> list[bool]:
    """Whether each block is in an element with one of these words in its name, short of the article's own."""
    changes = [0] * (len(page.blocks) + 1)
    for region in page.regions:
        own_names = " ".join(name for name in region.names.split() if not name.startswith(_STATES))
        is_named = any(names.fullmatch(part.lower()) for part in _NAME_PART.findall(own_names))
        if (
            is_named
            and region.end - region.start >= fewest_blocks
            and not _wraps_article(page, region, weights)
        ):
            changes[region.start] += 1
            changes[region.end] -= 1
    return [depth > 0 for depth in accumulate(changes)]


def _wraps_article(page: Page, region: Region, weights: list[int]) -> bool:
    return _holds_most(region, weights) or page.blocks[region.start].level == 1


def _holds_most(region: Region, weights: list[int]) -> bool:
    is_one_block = region.end - region.start == 1 and len(weights) > 2
    return not is_one_block and weights[region.end] - weights[region.start] > _MOST_OF_IT * weights[-1] > 0


def _is_among(text: str, found: set[tuple[str, str]]) -> bool:
    pairs = _pairs(text)
    return len(pairs) > 1 and sum(pair in found for pair in pairs) > _MOST_OF_IT * len(pairs)


def _pairs(text: str) -> list[tuple[str, str]]:
    return list(pairwise(["", *_words(text), ""]))


def _words(text: str) -> list[str]:
    return _WORD.findall(text[:_OPENING])
