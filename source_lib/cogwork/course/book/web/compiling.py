"""Runs in Pyodide as the book is built: compiling in the page would take most of a minute."""

import marshal
import site
import sys
import warnings
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNCHECKED_HASH = (1).to_bytes(4, "little")  # PEP 552

warnings.simplefilter("ignore", SyntaxWarning)


def compile_zip(library: str, given: str, made: str) -> None:
    """Copy a zip with bytecode in place of its source. Cogwork's source stays, to be read."""
    home = next(p for p in sys.path if p.endswith(".zip"))
    home = home if library == "stdlib" else site.getsitepackages()[0]
    with ZipFile(given) as old, ZipFile(made, "w") as new:
        for name in old.namelist():
            files = {name: old.read(name)}
            if name.endswith(".py"):
                # Docstrings stay, large as they are: sympy.physics edits its own.
                code = compile(files[name], f"{home}/{name}", "exec")
                header = MAGIC_NUMBER + _UNCHECKED_HASH + source_hash(files[name])
                if library == "cogwork":
                    files[cache_from_source(name)] = header + marshal.dumps(code)
                else:
                    files = {f"{name}c": header + marshal.dumps(code)}
            for path, content in files.items():
                new.writestr(ZipInfo(path), content, ZIP_DEFLATED)
