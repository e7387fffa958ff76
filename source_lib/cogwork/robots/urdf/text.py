"""From bytes, however an editor saved them, to text that an XML parser accepts."""

import logging
import re

LOOSE_XML = re.compile(
    r"""<!--.*?(?:(?P<comment>-->)|\Z)
    | <!\[CDATA\[.*?(?:\]\]>|\Z)
    | (?P<declaration><\?xml\s[^<>]*\?>)
    | (?P<entity>&(?!(?:amp|lt|gt|quot|apos);)[\w.-]+;)""",
    re.VERBOSE | re.DOTALL,
)

# UnicodeDammit would warn that an empty file has undecodable characters.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes) -> str:
    """UTF-8 comes before the declared encoding, which editors leave as it was when they convert."""
    from bs4.dammit import EncodingDetector, UnicodeDammit  # Slow to import.

    declared = EncodingDetector.find_declared_encoding(data) or "utf-8"
    # Latin-1 fits any bytes, so chardet is never consulted.
    encodings = ["utf-8", declared, "windows-1252", "latin-1"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def tidy(text: str) -> str:
    """Forgive what ROS's own reader does, though XML does not. Every line keeps its number.

    That is `--` in a comment, a bare `&`, and blank lines or comments before the declaration.
    """

    def mend(match: re.Match[str]) -> str:
        if match["entity"]:
            line = match.string.count("\n", 0, match.start()) + 1
            raise ValueError(f"{match[0]} on line {line} is an entity. Write its value out.")
        if match["comment"] or match["declaration"]:
            return "\n" * match[0].count("\n")
        return match[0]

    text = text.strip("\ufeff\x00\x1a").replace("\N{NO-BREAK SPACE}", " ")
    if "\0" in text:
        raise ValueError(
            "The file is not text, or is UTF-16 that is damaged or has no byte-order mark. "
            "Save it as UTF-8, and check that this is a URDF file."
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return LOOSE_XML.sub(mend, re.sub(r"&(?!#?[\w.-]{1,80};)", "&amp;", text))
