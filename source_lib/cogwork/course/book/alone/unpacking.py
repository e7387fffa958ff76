"""What the set-up cell runs, on the student's host. It is packed into the cell as text.

It uses only the standard library, and must load on Python 3.7, to say that that is too old.
"""

from __future__ import annotations

import atexit
import base64
import importlib
import re
import shutil
import site
import subprocess
import sys
import tempfile
import zlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any

OLDEST_PYTHON = (3, 11)
_COMPUTING = ("numpy", "scipy", "sympy", "matplotlib")
# pip refuses a whole file of constraints for one version that it cannot read.
_PLAIN_VERSION = re.compile(r"\d+(\.\d+)*((a|b|rc)\d+)?(\.post\d+)?(\.dev\d+)?(\+\w+(\.\w+)*)?")
_NO_NETWORK = re.compile("Retrying|NewConnectionError|ProxyError|from versions: none")


class NotSetUp(Exception):
    """The lesson cannot run here. Raising it stops Run All."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        return [f"The lesson is not set up. {self}"]


def set_up(parcel: dict[str, Any], namespace: dict[str, Any]) -> None:
    """Make the lesson in `parcel` work in the notebook whose variables are `namespace`."""
    if sys.version_info[:2] < OLDEST_PYTHON:
        raise NotSetUp(
            "It needs Python {}.{} or newer, and this is {}.{}. Choose a newer kernel, or answer "
            "in the course's book.".format(*OLDEST_PYTHON, *sys.version_info[:2])
        )
    _write_data(parcel["data"])
    folder = _unpack(parcel)
    missing = [line for module, line in parcel["needs"].items() if _is_missing(module)]
    if missing:
        _install(missing, folder / "constraints.txt")
    _warn_of_old(parcel["needs"])
    if not _is_loaded("cogwork"):
        sys.path.insert(0, str(folder / "library"))
    # The checks look for keys first in the folder that heads IPython's list of folders visited.
    namespace.setdefault("_dh", []).insert(0, folder / "keys")
    print("The lesson is set up.")


def _write_data(files: dict[str, str]) -> None:
    for name, text in files.items():
        path, content = Path(name), text.encode("latin-1")
        try:
            if not (path.exists() or path.is_symlink()):
                _write_new(path, content)
            elif not path.is_file() or path.read_bytes().splitlines() != content.splitlines():
                print(
                    f"Your own {name} is kept. For the lesson's, rename yours and run this again."
                )
        except OSError as error:
            raise NotSetUp(
                f"It needs the file {name} in {Path.cwd()}, which cannot be written "
                f"({error.strerror}). Open a copy of the notebook in a folder of your own."
            ) from None


def _write_new(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except OSError:  # Half a file would pass for the student's own.
        path.unlink()
        raise


def _unpack(parcel: dict[str, Any]) -> Path:
    """A new folder each time, so that no other lesson's or release's files can be in it."""
    try:
        folder = Path(tempfile.mkdtemp(prefix="cogwork-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        for name, text in parcel["library"].items():
            _write_new(folder / "library" / name, text.encode("latin-1"))
        for name, text in parcel["keys"].items():
            key = base64.b64encode(zlib.compress(text.encode("latin-1"), 1))
            _write_new(folder / "keys" / name, key)
    except OSError as error:
        raise NotSetUp(
            f"No temporary folder can be written ({error.strerror}). Free some space on the disk."
        ) from None
    return folder


def _is_missing(module: str) -> bool:
    """A mere folder of that name, such as control/, does not count."""
    return not _is_loaded(module) and not getattr(find_spec(module), "origin", None)


def _is_loaded(module: str) -> bool:
    """Python imports any folder as an empty package. That does not count, and is forgotten."""
    if not getattr(sys.modules.get(module), "__file__", None):
        sys.modules.pop(module, None)
    return module in sys.modules


def _install(missing: list[str], constraints: Path) -> None:
    names = ", ".join(map(_name_in, missing))
    if find_spec("pip") is None:
        raise NotSetUp(
            f"It needs {names}, and this Python ({sys.executable}) has no pip. Install what is "
            "needed with the tool that made it, such as conda or uv, and run this cell again."
        )
    print(f"Installing {names}...", flush=True)
    # Held to the versions that are here, pip can add packages but replace none.
    held = (f"{name}=={v}\n" for name, v in _installed().items() if _PLAIN_VERSION.fullmatch(v))
    constraints.write_text("".join(held), encoding="utf-8")
    command = [sys.executable, "-P", "-m", "pip", "install", "--quiet", "--no-input"]
    command += ["--disable-pip-version-check", "--retries", "1", "--constraint", str(constraints)]
    done = subprocess.run([*command, *missing], capture_output=True, text=True, errors="replace")
    if done.returncode:
        advice = (
            "pip could not fetch that. Connect to the internet, and run this cell again."
            if _NO_NETWORK.search(done.stderr)
            else "pip could not add that without changing what is here. Choose a kernel in a "
            "virtual environment of your own, or ask whoever runs this one."
        )
        raise NotSetUp(f"It needs {names}. {advice}\n\npip said:\n{done.stderr.strip()[-1500:]}")
    if site.ENABLE_USER_SITE:  # On a hub, pip may just have made this folder.
        site.addsitedir(site.getusersitepackages())
    importlib.invalidate_caches()


def _installed() -> dict[str, str]:
    """Each package's version. Of two copies, the one that Python would import."""
    from importlib.metadata import distributions

    versions: dict[str, str] = {}
    for package in distributions():
        fields: Any = package.metadata.json
        if fields.get("name") and fields.get("version"):
            versions.setdefault(re.sub(r"[-_.]+", "-", fields["name"]).lower(), fields["version"])
    return versions


def _warn_of_old(needs: dict[str, str]) -> None:
    from importlib.metadata import distributions

    for name in filter(needs.__contains__, _COMPUTING):
        here = next((package.version for package in distributions(name=name)), "")
        if here and _release(here) < _release(needs[name]):
            print(
                f"{name} {here} is older than the course's, and is left as it is. If a cell fails, "
                f'run `%pip install "{needs[name]}"` and restart Python.'
            )


def _release(text: str) -> list[int]:
    """The first two numbers of a version.

    >>> _release("sympy==1.14.*"), _release("2.1.3")
    ([1, 14], [2, 1])
    """
    return [int(number) for number in re.findall(r"\d+", text)[:2]]


def _name_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]
