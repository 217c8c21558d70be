"""The formatting that changes what a Word document says, whether it is set directly or through a style."""

from collections.abc import Mapping

from beamcli.documents.archive import local_name, xml_parser

# Formatting by the name of the element that sets it.
Properties = dict[str, str]

PROPERTY_TAGS = frozenset(
    {"vanish", "strike", "dstrike", "vertAlign", "rFonts", "outlineLvl", "numId", "name", "basedOn"}
)
_OFF = ("0", "false", "off")
_LONGEST_INHERITANCE = 30


def attribute(attributes: Mapping[str, str], name: str, default: str = "") -> str:
    return next((value for key, value in attributes.items() if local_name(key) == name), default)


def set_property(properties: Properties, tag: str, attributes: Mapping[str, str]) -> None:
    value = attribute(attributes, "ascii") if tag == "rFonts" else attribute(attributes, "val", "on")
    if value:
        properties[tag] = value


def is_on(properties: Properties, tag: str) -> bool:
    return properties.get(tag, "off") not in _OFF


def read_styles(xml: bytes) -> dict[str, Properties]:
    """Each style's properties by its id, with those that it inherits."""
    own: dict[str, Properties] = {}
    current: Properties = {}

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal current
        tag = local_name(name)
        if tag == "style":
            current = own[attribute(attributes, "styleId")] = {}
        elif tag in PROPERTY_TAGS and tag not in current:  # a second value is the style's history
            set_property(current, tag, attributes)

    parser = xml_parser()
    parser.StartElementHandler = start
    parser.Parse(xml, True)

    def inherited(style: str, depth: int = 0) -> Properties:
        properties = own.get(style, {})
        if "basedOn" not in properties or depth > _LONGEST_INHERITANCE:
            return properties
        return inherited(properties["basedOn"], depth + 1) | properties

    return {style: inherited(style) for style in own}
