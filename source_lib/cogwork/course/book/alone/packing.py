"""The set-up cell, with the library, the lesson's keys and its data packed into one line."""

import base64
import json
import lzma
import re
import sys
import tomllib
import zlib
from collections.abc import Mapping
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from cogwork.checks import keys
from cogwork.course.authoring.handout import program_files
from cogwork.course.files import PICTURES, is_litter
from cogwork.course.grading.rebuild.alone import FIRST_LINE, LAST_LINE, PACKED_MARK

CELL_ID = "cogwork-set-up"

_PARTS = ("checks", "drives", "figures", "robots")
_LIBRARY = re.compile(rf"source_lib/(cogwork/(?:__init__\.py|(?:{'|'.join(_PARTS)})/.*))")
_IMPORT = re.compile(r"^[ \t]*(?:import ([\w., ]+)|from ([\w.]+) import ([\w, ]*))", re.MULTILINE)
# The host has its own IPython, and only `Robot.compile` needs the other two.
_NEVER_INSTALLED = {"cogwork", "IPython", "ipykernel", "traitlets", "numba", "llvmlite"}
_KEYS = (keys.KEY_FILE, keys.FORM_FILE, keys.PRACTICE_FILE)

# The long line stands well above the call, so that no traceback quotes it.
_SOURCE = f"""\
# @title Set-up: run this cell first, and again whenever Python restarts
# It unpacks the course's library and this lesson's checks into a temporary folder, puts any data
# beside the notebook, and installs what the lesson lacks. It replaces no file and no package.
{FIRST_LINE}"{PACKED_MARK}{{packed}}"


def _cogwork_set_up():
    import base64, json, lzma

    packed = base64.urlsafe_b64decode(_cogwork_files.partition(":")[2])
    parcel = json.loads(lzma.decompress(packed))
    program = dict(__name__="cogwork_set_up")
    exec(parcel["program"], program)
    program["set_up"](parcel, globals())


_cogwork_set_up()
{LAST_LINE}"""


def set_up_cell(name: str, notebook: NotebookNode, files: Mapping[str, bytes]) -> NotebookNode:
    """The first cell of a lesson's notebook. `files` are the lesson's, by path."""
    program = program_files()
    library = {found[1]: data for p, data in program.items() if (found := _LIBRARY.fullmatch(p))}
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    data = {
        path: content
        for path, content in files.items()
        if path not in (*_KEYS, f"{name}.ipynb")
        and not is_litter(Path(path))
        and (Path(path).suffix.lower() not in PICTURES or Path(path).name in code)
    }
    helpers = [content.decode("latin-1") for path, content in data.items() if path.endswith(".py")]
    project = tomllib.loads(program["pyproject.toml"].decode())["project"]
    parcel = {
        "program": Path(__file__).with_name("unpacking.py").read_text("utf-8"),
        "needs": _requirements(_imported("\n".join([code, *helpers]), library), project),
        "library": _as_text(library),
        "data": _as_text(data),
        # A key is compressed already, but LZMA makes half as much of its plain text.
        "keys": _as_text(
            {key: zlib.decompress(base64.b64decode(files[key])) for key in _KEYS if key in files}
        ),
    }
    packed = lzma.compress(json.dumps(parcel).encode(), preset=2)  # The default is thrice as slow.
    source = _SOURCE.format(packed=base64.urlsafe_b64encode(packed).decode())
    return new_code_cell(source, id=CELL_ID, metadata={"jupyter": {"source_hidden": True}})


def _as_text(files: Mapping[str, bytes]) -> dict[str, str]:
    """JSON holds no bytes, and Latin-1 has a character for each."""
    return {path: content.decode("latin-1") for path, content in files.items()}


def _imported(code: str, library: Mapping[str, bytes]) -> set[str]:
    """The packages that the code imports, itself or through the parts of the library it uses."""
    names = _names_in(code)
    unread = set(_PARTS)
    while part := next((part for part in unread if f"cogwork.{part}" in names), None):
        unread.remove(part)
        for path, source in library.items():
            if path.startswith(f"cogwork/{part}/"):
                names |= _names_in(source.decode("latin-1"))
    return {name.partition(".")[0] for name in names} - _NEVER_INSTALLED - sys.stdlib_module_names


def _names_in(code: str) -> set[str]:
    """What is imported, to two levels. A lesson's cells need not be valid Python.

    >>> sorted(_names_in("import a.b.c as d, e\\nfrom f import g"))
    ['a.b', 'e', 'f.g']
    """
    names = set()
    for modules, package, members in _IMPORT.findall(code):
        for words in filter(None, map(str.split, (modules or members or "*").split(","))):
            name = f"{package}.{words[0]}" if package else words[0]
            names.add(".".join(name.split(".")[:2]))
    return names


def _requirements(modules: set[str], project: Mapping[str, list[str]]) -> dict[str, str]:
    """What to ask pip for, by module. One that no package here provides is the lesson's own."""
    declared = {re.split(r"[^\w-]", line)[0]: line for line in project["dependencies"]}
    packages = {module: _providers()[module][0].lower() for module in modules & set(_providers())}
    return {module: declared.get(name, name) for module, name in sorted(packages.items())}


_providers = cache(packages_distributions)
