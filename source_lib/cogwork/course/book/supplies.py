"""Fetch what the page's Python is made of, compile it, and keep both in the user's cache."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from filelock import FileLock

from cogwork.course.files import PACKAGE, course_files

WEB = Path(__file__).parent / "web"
_PLATFORM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
_PATIENCE = 900  # seconds, for any one program
# Named one by one, so that no new part of the package is published by accident.
_PUBLISHED = re.compile(r"__init__\.py|(checks|drives|figures|inpage|robots)/.*")
_UNUSED = re.compile(
    r"""(.*/)?(tests|testsuite|benchmarks|conftest\.py)(/.*)? | .*(/|\.pyi|\.h|\.a|\.pxd|\.typed)
    | [^/]*\.(data|dist-info)/(?!METADATA).* | isympy\.py | cogwork/robots/compiled/.*
    | numpy/(_pyinstaller|random/_examples|_core/lib)/.* | numpy/_core/\w*_tests\..*
    | sympy/parsing/(autolev|latex|c|fortran)/.* | (xmlrpc|wsgiref)/.*""",
    re.VERBOSE,
)

Files = Mapping[str, bytes]


class Unavailable(Exception):
    """A program or a download that the live book needs is not to be had. Says what to do."""


def node_modules() -> Path:
    """The folder of the packages that package-lock.json pins."""
    pins = [WEB / "package.json", WEB / "package-lock.json"]

    def install(folder: Path) -> None:
        for path in pins:
            shutil.copyfile(path, folder / path.name)
        quiet = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]
        # esbuild's program is an optional dependency.
        command = [_program("npm"), "ci", "--ignore-scripts", "--include=optional", *quiet]
        run("npm could not fetch Pyodide and the editor", [*command, "--fetch-retries=1"], folder)

    return _cached("npm", [path.read_bytes() for path in pins], install) / "node_modules"


def wheels() -> list[Path]:
    """The wheels that wheels.txt pins."""

    def download(folder: Path) -> None:
        if find_spec("pip") is None:
            raise Unavailable('pip is missing. Install the package with its extra, ".[book]".')
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-input", "--retries=1"]
        command += ["--disable-pip-version-check", "--no-deps", "--only-binary=:all:", *_PLATFORM]
        command += ["--require-hashes", "-r", str(WEB / "wheels.txt"), "--dest", str(folder)]
        run("pip could not fetch NumPy and SymPy for the browser", command, folder)

    return sorted(_cached("wheels", [(WEB / "wheels.txt").read_bytes()], download).glob("*.whl"))


def libraries() -> dict[str, Path]:
    """A compiled zip of each library, by the name that imports it, and one named "stdlib"."""
    _program("node")
    archives = {"stdlib": node_modules() / "pyodide" / "python_stdlib.zip"}
    archives |= {_import_name(wheel): wheel for wheel in wheels()}
    own = [path.as_posix() for path in course_files(PACKAGE)]
    own = [name for name in own if _PUBLISHED.fullmatch(name)]
    found = _compiled("libraries", {name: _files_of(path) for name, path in archives.items()})
    source = {f"cogwork/{name}": (PACKAGE / name).read_bytes() for name in own}
    source = {name: content for name, content in source.items() if not _UNUSED.fullmatch(name)}
    return found | _compiled("cogwork", {"cogwork": source})


def node(failure: str, *arguments: str | Path, folder: Path) -> None:
    """Run Node.js in `folder`, with the pinned packages on its path."""
    command = [_program("node"), *map(str, arguments)]
    run(failure, command, folder, NODE_PATH=str(node_modules()))


def run(failure: str, command: list[str], folder: Path, **variables: str) -> None:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE,
        )
    except subprocess.TimeoutExpired:
        raise Unavailable(f"{failure} within {_PATIENCE // 60} minutes.") from None
    if done.returncode:
        said = [f"  {line[:200]}" for line in done.stderr.splitlines() if line.strip()]
        raise Unavailable("\n".join([f"{failure}. It said:", *said[-12:]]))


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise Unavailable(f"{name} is not on PATH. Install Node.js 18 or newer, with npm.")


def _files_of(archive: Path) -> Files:
    with ZipFile(archive) as opened:
        return {n: opened.read(n) for n in sorted(opened.namelist()) if not _UNUSED.fullmatch(n)}


def _import_name(wheel: Path) -> str:
    with ZipFile(wheel) as opened:
        used = [name for name in opened.namelist() if not _UNUSED.fullmatch(name)]
    (name,) = {n.partition("/")[0].removesuffix(".py") for n in used if n.endswith(".py")}
    return name


def _compiled(kind: str, sources: Mapping[str, Files]) -> dict[str, Path]:
    modules = node_modules()

    def compile_into(folder: Path) -> None:
        for library, files in sources.items():
            with ZipFile(folder / f"{library}.zip", "w") as archive:
                for name, content in files.items():
                    archive.writestr(ZipInfo(name), content)
        failure = "Node.js, which must be 18 or newer, could not compile Python's libraries"
        node(failure, WEB / "compile.mjs", modules, folder, folder=folder)

    inputs = [(WEB / "compiling.py").read_bytes(), (modules / "pyodide/package.json").read_bytes()]
    for files in sources.values():
        inputs += [part for name, content in files.items() for part in (name.encode(), content)]
    folder = _cached(kind, inputs, compile_into)
    return {library: folder / f"{library}.zip" for library in sources}


def _cached(kind: str, inputs: Iterable[bytes], fill: Callable[[Path], None]) -> Path:
    """The folder that `fill` makes of these inputs. It is there whole, or not at all."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve()
    digest = hashlib.sha256(b"\0".join(inputs)).hexdigest()[:16]
    folder = cache / "cogwork" / "book" / f"{kind}-{digest}"
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"), TemporaryDirectory(dir=folder.parent) as scratch:
            if not folder.is_dir():  # Another build may have made it meanwhile.
                draft = Path(scratch) / kind
                draft.mkdir()
                fill(draft)
                draft.rename(folder)
    except OSError as error:
        raise Unavailable(
            f"The cache {folder.parent} cannot be written: {error.strerror}. "
            "Set XDG_CACHE_HOME to a folder that can."
        ) from error
    return folder
