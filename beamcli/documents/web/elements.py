"""What each HTML element means for the words inside it."""

from collections.abc import Mapping
from typing import NamedTuple

from beamcli.documents.web.styles import Stylesheet, looks_in


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


BLOCKS = _names(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figure form"
    " h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu ol p pre section summary table td th tr ul"
)
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_NOT_PROSE = _names(
    "annotation annotation-xml audio button datalist figcaption footer iframe mphantom nav noembed"
    " noframes noscript rp rt script select style svg template textarea title video"
)
# Whole values of class, role or epub:type.
_NOT_PROSE_ROLES = _names(
    "pagebreak pageno pagenum page-no page-num noteref fnanchor footnote footnotes footnote-ref endnote"
    " endnotes rearnote rearnotes toc caption figcenter doc-pagebreak doc-noteref doc-footnote doc-endnote"
    " doc-endnotes doc-toc doc-pullquote navigation wp-caption-text mw-editsection katex-html sr-only"
    " visually-hidden screen-reader-text gmail_signature moz-signature"
)
_NEVER_HIDDEN = _names("html body main article")
_LOOKS_BY_TAG = {"del": "struck", "s": "struck", "strike": "struck", "sup": "raised", "sub": "lowered"}


class Setting(NamedTuple):
    """How the words at one place in a page are set."""

    is_left_out: bool = False
    shift: int = 0
    font: str = ""
    link: str | None = None
    level: int = 0
    is_item: bool = False
    is_preformatted: bool = False
    is_quoted: bool = False
    is_aside: bool = False
    in_article: bool = False

    @property
    def links_within_document(self) -> bool:
        return self.link is not None and "#" in self.link and "//" not in self.link


def setting_in(outer: Setting, tag: str, attributes: Mapping[str, str], sheet: Stylesheet) -> Setting:
    """Most elements change nothing, and return `outer` itself."""
    if outer.is_left_out:
        return outer
    looks = _looks(tag, attributes, sheet) if attributes and tag not in _NEVER_HIDDEN else set()
    looks.add(_LOOKS_BY_TAG.get(tag, ""))
    if tag in _NOT_PROSE or "hidden" in looks or "struck" in looks:
        return _LEFT_OUT
    setting = outer
    if "raised" in looks or "lowered" in looks:
        setting = setting._replace(shift=1 if "raised" in looks else -1)
    if "symbol" in looks:
        setting = setting._replace(font="symbol")
    if tag in _LEVELS:
        return setting._replace(level=_LEVELS[tag])
    if tag == "p" and outer.level:  # in a heading that was never closed
        return setting._replace(level=0)
    if tag == "a" and "href" in attributes:
        return setting._replace(link=attributes["href"])
    if tag in ("li", "dt", "dd") and not outer.is_item:
        return setting._replace(is_item=True)
    if tag == "aside":
        return setting._replace(is_aside=True)
    if tag == "article" and not outer.is_aside:
        return setting._replace(in_article=True)
    if tag == "pre":
        return setting._replace(is_preformatted=True)
    if tag == "blockquote" and (
        attributes.get("type") == "cite" or "gmail_quote" in attributes.get("class", "")
    ):
        return setting._replace(is_quoted=True)
    return setting


def _looks(tag: str, attributes: Mapping[str, str], sheet: Stylesheet) -> set[str]:
    classes = attributes.get("class", "").split()
    looks = sheet.looks_of(tag, classes)
    if "style" in attributes:
        looks |= looks_in(attributes["style"])
    if attributes.get("face", "").lower() == "symbol":
        looks.add("symbol")
    roles = classes + attributes.get("role", "").split() + attributes.get("epub:type", "").split()
    if attributes.get("hidden", "until-found") != "until-found" or not _NOT_PROSE_ROLES.isdisjoint(roles):
        looks.add("hidden")
    # Wikipedia hides a formula's text, and shows a picture of it.
    return looks - {"hidden"} if "mwe-math-mathml-a11y" in classes else looks


_LEFT_OUT = Setting(is_left_out=True)
