"""Parsing XML of any kind."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from assets.files import InputError


def parse_xml(text: str) -> Element:
    """The root. Every tag is in small letters, and has lost its namespace."""
    if re.search("<!ENTITY", text, re.IGNORECASE):
        raise InputError("it defines XML entities: write out each one's text in its place, and remove the <!DOCTYPE>")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"not well-formed XML ({error})") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root
