"""Put Python, and the script that makes exercises live, in a site's folder `_live`.

Every file there but main.js is named after its content, and main.js leads to them all. So a
browser that is given the right main.js cannot mix it with files that it kept of an earlier book.
"""

import base64
import gzip
import hashlib
import json
import re
import shutil
import sysconfig
from pathlib import Path
from zipfile import ZipFile

from cogwork.course.book import supplies

_PIECE_BYTES = 2**19
_MAIN = supplies.WEB / "main.js"
_NOT_SHIPPED = {"esbuild", "ws", "emscripten"}
_PYODIDE_NOTICE = """\
Pyodide {version} is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide, with the licences of what it is built from.
It holds Python, which is under the PSF License: https://docs.python.org/3/license.html
Here, the Python libraries are compiled to bytecode, and their tests and unused parts left out.
"""


def write(site: Path) -> str:
    """Write `site/_live`, and return "". Or write nothing, and return what is missing.

    Each lesson.zip that is already in `site` is tied to this runtime by its digest.
    """
    live = site.resolve() / "_live"
    try:
        libraries = supplies.libraries()
        live.mkdir(parents=True, exist_ok=True)
        manifest = _write_python(live, libraries) | {"lessons": _lesson_digests(site)}
        _write_scripts(live, manifest)
        (live / "licences.txt").write_text(_licences(), "utf-8")
    except supplies.Unavailable as missing:
        shutil.rmtree(live, ignore_errors=True)
        return str(missing)
    return ""


def stamp(site: Path) -> None:
    """Have every finished page ask for this very main.js, and not for one that a browser kept."""
    stamped = f"_live/main.js?v={_digest((site / '_live' / 'main.js').read_bytes())}".encode()
    for page in site.rglob("*.html"):
        page.write_bytes(re.sub(rb"_live/main\.js(\?v=\w+)?(?=[\"'])", stamped, page.read_bytes()))


def _write_python(live: Path, libraries: dict[str, Path]) -> dict[str, object]:
    pyodide = supplies.node_modules() / "pyodide"
    packs = {name: path.read_bytes() for name, path in libraries.items()}
    # Not every host compresses this, or knows its type or that of a .mjs.
    packs["wasm"] = gzip.compress((pyodide / "pyodide.asm.wasm").read_bytes(), 6, mtime=0)
    info = json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"]
    return {
        "loader": _store(live, "pyodide.js", (pyodide / "pyodide.mjs").read_bytes()),
        "engine": _store(live, "pyodide-asm.js", (pyodide / "pyodide.asm.mjs").read_bytes()),
        "lock": {"info": info, "packages": {}},
        "packs": {name: _store_pieces(live, name, content) for name, content in packs.items()},
    }


def _store_pieces(live: Path, name: str, content: bytes) -> list[dict[str, object]]:
    pieces = (content[at : at + _PIECE_BYTES] for at in range(0, len(content), _PIECE_BYTES))
    return [{"file": _store(live, f"{name}.bin", piece), "size": len(piece)} for piece in pieces]


def _store(live: Path, name: str, content: bytes) -> str:
    name = name.replace(".", f"-{_digest(content)}.")
    (live / name).write_bytes(content)
    return name


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _lesson_digests(site: Path) -> dict[str, str]:
    """In the form that `fetch` takes as its `integrity`."""
    paths = sorted(site.glob("lessons/*/lesson.zip"))
    digests = {path.parent.name: hashlib.sha256(path.read_bytes()).digest() for path in paths}
    return {name: f"sha256-{base64.b64encode(each).decode()}" for name, each in digests.items()}


def _write_scripts(live: Path, manifest: dict[str, object]) -> None:
    _bundle(supplies.WEB / "worker.js", live, f"--define:MANIFEST={json.dumps(manifest)}")
    (worker,) = live.glob("worker-*.js")
    named = f"--define:WORKER_FILE={json.dumps(worker.name)}"
    _bundle(_MAIN, live, named, "--splitting", "--entry-names=[name]")


def _bundle(entry: Path, live: Path, *options: str) -> None:
    esbuild = supplies.node_modules() / "esbuild" / "bin" / "esbuild"
    common = ["--bundle", "--minify", "--format=esm", "--target=es2022", "--loader:.py=text"]
    common += ["--entry-names=[name]-[hash]", f"--outdir={live}", "--log-level=error"]
    failure = f"esbuild could not bundle {entry.name}"
    supplies.node(failure, esbuild, entry, *common, *options, folder=entry.parent)


def _licences() -> str:
    modules = supplies.node_modules()
    pyodide = json.loads((modules / "pyodide" / "package.json").read_bytes())
    texts = {"Pyodide": _PYODIDE_NOTICE.format(version=pyodide["version"])}
    # Pyodide's package has no copy of Python's licence, but most Pythons do.
    for path in Path(sysconfig.get_path("stdlib")).glob("LICENSE.txt"):
        texts["Python"] = path.read_text("utf-8")
    for path in sorted([*modules.glob("*/LICENSE*"), *modules.glob("@*/*/LICENSE*")]):
        if path.parent.name not in _NOT_SHIPPED:
            texts[path.relative_to(modules).as_posix()] = path.read_text("utf-8")
    for wheel in supplies.wheels():
        with ZipFile(wheel) as opened:
            for name in opened.namelist():
                if re.search(r"\.dist-info/(licenses/.*[^/]$|LICEN[CS]E|COPYING)", name):
                    texts[name] = opened.read(name).decode(errors="replace")
    return "\n\n".join(f"==== {title} ====\n\n{text}" for title, text in texts.items())
