"""Hand the lessons out into work/, and open JupyterLab there."""

import json
import os
import secrets
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import zmq

from cogwork.checks.keys import FORM_FILE, KEY_FILE, SEATS_FILE
from cogwork.course.authoring.handout import KEY_SENT
from cogwork.course.errors import CourseError
from cogwork.course.files import course_files
from cogwork.course.layout import Course
from cogwork.course.student.init import copy_missing
from cogwork.course.student.kernel import jupyter_files, own_kernel
from cogwork.course.student.received import digest

_LOOPBACK = "127.0.0.1"
_LAB_EXTENSIONS = Path(__file__).with_name("labextensions")
# In each lesson of work/: a digest of every file as it was handed out.
_RECEIPT = ".handed-out.json"

# These go online.
_PANELS_OFF = [
    "@jupyterlab/apputils-extension:announcements",
    "@jupyterlab/extensionmanager-extension",
]
# These need an exchange folder, and show errors without one.
_EXCHANGE = ["assignment_list", "course_list", "validate_assignment"]


@dataclass(frozen=True)
class Handout:
    """What became of one lesson: copied anew, mended, or changed since the student got it."""

    lesson: str
    new: bool
    restored: tuple[Path, ...]
    outdated: bool


def hand_out(course: Course) -> list[Handout]:
    """Give work/ every lesson and file that it lacks. No file of the student's is written to."""
    if not course.released_names():
        raise CourseError(f"{course.lessons} has no lessons. Make them with `cogwork release`.")
    if os.path.lexists(course.work) and not course.work.is_dir():
        raise CourseError(f"{course.work} should be a folder, but is not. Rename it and try again.")
    return [
        _hand_out(course.lessons / lesson, course.work / lesson)
        for lesson in course.released_names()
        if course.released(lesson).is_file()
    ]


def _hand_out(source: Path, target: Path) -> Handout:
    _drop_earlier_key(source)
    new = not target.exists()
    written = copy_missing(source, target)
    current = {n.as_posix(): digest((source / n).read_bytes()) for n in course_files(source)}
    before = _read_receipt(target / _RECEIPT)
    receipt = current | before
    receipt |= {name: current[name] for name in current if target / name in written}
    if receipt != before:
        (target / _RECEIPT).write_text(json.dumps(receipt, indent=1), encoding="utf-8")
    # A longer class list changes no one's problems, and `sign_in` reads it from lessons/.
    outdated = any(receipt[name] != current[name] for name in current.keys() - {SEATS_FILE})
    return Handout(source.name, new, () if new else tuple(written), outdated)


def _drop_earlier_key(lesson: Path) -> None:
    """A lesson sent both for practice and for credit keeps the key of the zip unpacked last."""
    keys = {KEY_FILE, FORM_FILE}
    if all((lesson / name).is_file() for name in [KEY_SENT, *keys]):
        earlier = keys - {(lesson / KEY_SENT).read_text(encoding="utf-8", errors="replace")}
        if len(earlier) == 1:
            (lesson / earlier.pop()).unlink()


def _read_receipt(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def serve(
    folder: Path,
    port: int | None,
    browser: bool,
    announce: Callable[[str], None],
    home_of: Course | None = None,
    *,
    page: str = "lab",
    nbgrader: Mapping[str, Mapping[str, object]] | None = None,
    authoring: bool = False,
) -> None:
    """Run JupyterLab in `folder` until it is stopped. `announce` is given the address of `page`.

    With `home_of`, it opens at that course's home page.
    Formgrader is on if `nbgrader` holds its settings, as {"CourseDirectory": {"root": ...}}.
    `authoring` turns on the panel that sets a cell's kind, id and points.
    """
    if port is not None:
        _require_free(port)
    token = secrets.token_hex(24)
    options = {
        "ServerApp.root_dir": folder.resolve(),
        "ServerApp.ip": _LOOPBACK,
        "IdentityProvider.token": token,
        "ServerApp.allow_root": True,
        "ServerApp.answer_yes": True,
        "ServerApp.log_level": "ERROR",
        "LabApp.log_level": "ERROR",
        "ServerApp.open_browser": browser,
        "LabApp.open_browser": browser,
        "ServerApp.default_url": f"/{page}",
        "LabApp.default_url": f"/{page}",
        "LabApp.news_url": None,
        "LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "LabApp.extension_manager": "readonly",
        "ServerApp.contents_manager_class": "cogwork.course.student.server.StillsForControls",
    }
    if home_of:
        options["LabApp.extra_labextensions_path"] = _LAB_EXTENSIONS
    if port is not None:
        options |= {"ServerApp.port": port, "ServerApp.port_retries": 0}
    if zmq.has("curve"):
        # Unencrypted, each kernel prints a warning about eavesdropping, even on loopback.
        options["MappingKernelManager.transport_encryption"] = "auto"
    with own_kernel(), jupyter_files("JUPYTER_CONFIG_PATH", _config(nbgrader, authoring)):
        from jupyterlab.labapp import LabApp

        from cogwork.course.student.server import HomeHandler

        # In this process, so that the token is on no command line for other users to read.
        server = LabApp.initialize_server([f"--{name}={value}" for name, value in options.items()])
        if home_of:
            route = (f"{server.base_url}cogwork/home", HomeHandler, {"course": home_of})
            server.web_app.add_handlers(".*", [route])
        address = f"http://{_LOOPBACK}:{server.port}{server.base_url}{page}?token={token}"
        server.io_loop.add_callback(announce, address)
        server.start()


def _config(
    nbgrader: Mapping[str, Mapping[str, object]] | None, authoring: bool = False
) -> dict[str, object]:
    """Jupyter's configuration files, by name."""
    marking = nbgrader is not None
    services = {f"nbgrader.server_extensions.{name}": False for name in _EXCHANGE}
    services |= {"jupyter_lsp": False, "nbgrader.server_extensions.formgrader": marking}
    unwanted = ["assignment-list", "course-list", "validate-assignment", "create-assignment"]
    if authoring:
        unwanted = ["assignment-list", "course-list", "validate-assignment", "formgrader", "menu"]
    panels = [f"@jupyter/nbgrader:{name}" for name in unwanted]
    if not (marking or authoring):
        panels = ["@jupyter/nbgrader"]
    return {
        "labconfig/page_config.json": {
            "disabledExtensions": dict.fromkeys(_PANELS_OFF + panels, True)
        },
        "jupyter_server_config.d/cogwork.json": {"ServerApp": {"jpserver_extensions": services}},
        "nbgrader_config.json": nbgrader or {},
    }


def _require_free(port: int) -> None:
    try:
        socket.create_server((_LOOPBACK, port)).close()
    except OSError as error:
        raise CourseError(
            f"Port {port} is in use, or closed to you. Choose another, or leave --port out."
        ) from error
