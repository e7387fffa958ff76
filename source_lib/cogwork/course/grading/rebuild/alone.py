"""Read the book's self-contained notebook as the ordinary one that it was made from.

Its set-up cell is dropped unread, and its text gets the lesson's own pictures and links back.
"""

import json
import re

from nbformat import NotebookNode

from cogwork.course.authoring.masters import is_answer
from cogwork.course.files import decode
from cogwork.course.grading.collect.notebooks import MAX_BYTES, parse_notebook

# Students hold notebooks with these, so a change to them needs a new format number in the mark.
PACKED_MARK = "cogwork-format-1:"
FIRST_LINE = "_cogwork_files = "
LAST_LINE = "del _cogwork_set_up, _cogwork_files"

LINK = re.compile(
    r"(?P<picture>!?)\[(?P<text>(?:[^][]|\[[^][]*+\])*+)\]"
    r'\((?P<target>[^\s()]++)(?P<title>(?: +"[^"\n]*+")?)\)'
)
TAG_SOURCE = re.compile(r"""(?P<start><img\b[^<>]*?\bsrc=["'])(?P<target>[^"'<>]++)""")

_PACKED = re.compile(rf"{PACKED_MARK}[\w=-]+")
# It starts at either statement and may end with the cell, in case a part was deleted.
_SET_UP = re.compile(
    rf"^(?:{FIRST_LINE}|def _cogwork_set_up\().*?(?:^{LAST_LINE}|\Z)", re.MULTILINE | re.DOTALL
)


def parse_work(data: bytes, name: str) -> NotebookNode:
    """As `parse_notebook`, without any set-up cell. Code that a student added to one is kept."""
    if len(data) <= MAX_BYTES:
        text, packed = _PACKED.subn("", decode(data, first=json.detect_encoding(data))[0])
        if packed:  # It must not count against the limit on a notebook's characters.
            data = text.encode(errors="replace")
    notebook = parse_notebook(data, name)
    kept = []
    for cell in notebook.cells:
        rest, was_set_up = _SET_UP.subn("", cell.source)
        if was_set_up:
            cell.source = rest.strip("\n")
        if not was_set_up or any(line.strip()[:1] not in "#" for line in rest.split("\n")):
            kept.append(cell)
    notebook.cells = kept
    return notebook


def wording(text: str) -> str:
    """Markdown without the targets of its links and pictures, and with single spaces.

    >>> wording("See  [lesson 01](../01_a/01_a.ipynb). ![A gear](data:image/png;base64,AA==)")
    'See lesson 01. A gear'
    """
    return " ".join(TAG_SOURCE.sub(r"\g<start>", LINK.sub(r"\g<text>", text)).split())


def restore_text(blank: NotebookNode, notebook: NotebookNode) -> None:
    """Give the student's copy of each of the lesson's text cells the lesson's links and pictures.

    A cell whose words were changed gets only its pictures, which are known by their alt text.
    """
    texts = [c.source for c in blank.cells if c.cell_type == "markdown" and not is_answer(c)]
    changed = [c for c in notebook.cells if c.cell_type != "code" and c.source not in texts]
    linked = [text for text in texts if "](" in text or "<img" in text] if changed else []
    by_wording = {wording(text): text for text in linked}
    pictures = {m["text"]: m[0] for text in linked for m in LINK.finditer(text) if m["picture"]}
    pictures.pop("", None)

    def restored(found: re.Match[str]) -> str:
        is_embedded = found["picture"] and found["target"].startswith("data:")
        return pictures.get(found["text"], found[0]) if is_embedded else found[0]

    for cell in changed:
        if not is_answer(cell):
            cell.source = by_wording.get(wording(cell.source)) or LINK.sub(restored, cell.source)
