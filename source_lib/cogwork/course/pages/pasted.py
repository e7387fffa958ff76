"""The pictures that a student pasted into a written answer, such as a photograph of handwriting."""

import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

_KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp")
_ADDRESS = r"attachment:[^\s\"'<>()]+|data:image/\w+;base64,[A-Za-z0-9+/=]+"
# The usual way to make a pasted picture smaller.
_TAG = re.compile(rf"<img\s[^<>]{{0,200}}?src=[\"']({_ADDRESS})[\"'][^<>]{{0,200}}>")
_LINK = re.compile(rf"(?<=\]\()(?:{_ADDRESS})")


@dataclass(frozen=True)
class Pasted:
    """Markdown whose pictures have short addresses, and by name each one's type and base 64."""

    text: str
    pictures: Mapping[str, tuple[str, str]]

    @property
    def addresses(self) -> dict[str, str]:
        """As `markdown_html` takes them."""
        return {
            f"attachment:{name}": f"data:{kind};base64,{data}"
            for name, (kind, data) in self.pictures.items()
        }


def pasted(text: str, attached: Mapping[str, Any]) -> Pasted:
    """Gather what Jupyter attaches to a cell, and what Colab writes into its text.

    >>> pasted("![a](data:image/png;base64,AAAA)", {})
    Pasted(text='![a](attachment:pasted-0)', pictures={'pasted-0': ('image/png', 'AAAA')})
    """
    pictures: dict[str, tuple[str, str]] = {}
    names: dict[str, str] = {}

    def gathered(found: re.Match[str]) -> str:
        scheme, _, rest = found[0].partition(":")
        kind, _, data = rest.partition(";base64,")
        if found[0] not in names:
            names[found[0]] = name = f"pasted-{len(names)}"
            bundle = {kind: data} if scheme == "data" else attached.get(unquote(rest), {})
            for kind in _KINDS:
                with suppress(KeyError, TypeError, ValueError):
                    # Decoded and encoded again, it can hold nothing but base 64.
                    data = b64encode(b64decode("".join(bundle[kind]))).decode()
                    pictures.setdefault(name, (kind, data))
        return f"attachment:{names[found[0]]}"

    for name in attached:
        # Jupyter shows a picture whose name has spaces, but Markdown needs them quoted.
        quoted = quote(name, errors="replace")
        text = text.replace(f"(attachment:{name})", f"(attachment:{quoted})")
        text = text.replace(f'"attachment:{name}"', f'"attachment:{quoted}"')
    return Pasted(_LINK.sub(gathered, _TAG.sub(r"![picture](\1)", text)), pictures)
