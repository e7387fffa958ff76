"""How a worker is started: under bubblewrap where that works, and else plainly."""

import compileall
import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import cogwork
from cogwork.course.grading.limits import MIB, Limits
from cogwork.course.grading.run import obstacles
from cogwork.course.grading.run.keeper import MARK

_PACKAGE = Path(cogwork.__file__).parent
PYTHON = [sys.executable, "-P", "-s"]
_WORKER = [
    *PYTHON,
    "-c",
    "import gc; gc.disable(); from cogwork.course.grading.run.worker import main; main()",
]
_LIBRARIES = ("IPython", "matplotlib", "numpy", "pint", "psutil", "scipy", "sympy")
_SYSTEM = (
    *("/usr", "/bin", "/lib", "/lib64", "/nix/store"),
    *("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"),
)
_SCRATCH = "/scratch"
_PROC = ["--proc", "/proc", "--remount-ro", "/proc"]
# Options to try, the strictest first: a container may forbid nested namespaces or a new /proc.
_EXTRAS: tuple[list[str], ...] = (["--unshare-user", "--disable-userns", *_PROC], _PROC, [])


class Sandbox:
    """Shows a worker the system's programs and this Python, read-only, and nothing else.

    A `hidden` path is masked even if it lies among those. `unconfined` says why there is no
    sandbox, if there is none. A worker's use of its limits is looked at every `look_seconds`.
    """

    look_seconds = 0.3

    def __init__(self, limits: Limits, hidden: Iterable[Path]) -> None:
        self._limits, self._sites = limits, _sites()
        packaged = [folder / "cogwork" / "_course" for folder in (*self._sites, _PACKAGE.parent)]
        checkout = _PACKAGE.parent.parent
        self._hidden = [*map(Path, hidden), *packaged, checkout / "solutions", checkout / ".git"]
        with suppress(RuntimeError):
            self._hidden.append(Path.home())
        self._bwrap: list[str] = []
        self._write_bytecode()
        self.unconfined = self._try_confining()

    @property
    def needs_scratch(self) -> bool:
        return bool(self.unconfined)

    def start(self, scratch: Path | None) -> subprocess.Popen[bytes]:
        """A new worker. `scratch` is an empty folder, if the sandbox `needs_scratch`."""
        if scratch is None:
            command, home = self._confine(_WORKER), _SCRATCH
        else:
            keeper = [*PYTHON, "-m", "cogwork.course.grading.run.keeper", str(os.getpid())]
            command, home = [*keeper, *self._confine_kept(_WORKER)], str(scratch)
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            cwd=scratch or "/",
            env=self._environment(home),
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def as_worker(self) -> AbstractContextManager[None]:
        """A block in which the grader may measure a worker's memory."""
        return nullcontext()

    def _confine_kept(self, command: list[str]) -> list[str]:
        return command

    def _try_confining(self) -> str:
        if sys.platform != "linux":
            return obstacles.NOT_LINUX
        beside = shutil.which("bwrap", path=Path(sys.executable).parent)
        programs = dict.fromkeys(filter(None, [shutil.which("bwrap"), beside]))
        trouble = obstacles.MISSING
        for program in programs:
            for extras in _EXTRAS:
                self._bwrap = [program, *extras]
                try:
                    tried = subprocess.run(
                        self._confine(_WORKER),
                        input=b"",
                        capture_output=True,
                        env=self._environment(_SCRATCH),
                        timeout=600,
                    )
                except (OSError, subprocess.TimeoutExpired) as error:
                    said = f"bwrap: {type(error).__name__}"
                else:
                    if tried.returncode == 0:
                        return ""
                    said = tried.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            trouble = obstacles.explain(program, said)
        return trouble

    def _confine(self, command: list[str]) -> list[str]:
        program, *extras = self._bwrap
        options = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        options += ["--dev", "/dev"]
        for folder in (_SCRATCH, "/tmp", "/dev/shm"):
            options += ["--size", str(self._limits.scratch_mb * MIB), "--tmpfs", folder]
        hidden = tuple(filter(os.path.exists, self._hidden))  # The results' folder appears later.
        options += [*_mounts(self._visible(), hidden), *extras]
        options += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", _SCRATCH]
        return [program, *options, *command]

    def _visible(self) -> tuple[Path, ...]:
        # Not the whole of a prefix, which may be the home folder or the course's.
        prefixes = {sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix}
        parts = ("bin", "lib", "lib64", "pyvenv.cfg")
        python = [Path(prefix, part) for prefix in prefixes for part in parts]
        return (*map(Path, _SYSTEM), *python, *self._sites, _PACKAGE)

    def _environment(self, home: str) -> dict[str, str]:
        usual = set(map(Path, site.getsitepackages()))
        paths = [folder for folder in (_PACKAGE.parent, *self._sites) if folder not in usual]
        programs = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
        kept = ["SYSTEMROOT", "PATH", "COMSPEC"] if os.name == "nt" else ["LD_LIBRARY_PATH"]
        threads = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "NUMBA_NUM", "VECLIB_MAXIMUM")
        return {
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", MARK), home),
            **{f"{library}_THREADS": "1" for library in threads},
            "PATH": programs,
            "PYTHONPATH": os.pathsep.join(map(str, paths)),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            # Memory in a few large pages, where Linux has them, takes a tenth off the imports.
            "GLIBC_TUNABLES": f"glibc.malloc.hugetlb=1:glibc.malloc.top_pad={16 * MIB}",
            "MPLBACKEND": "Agg",
            "NUMBA_THREADING_LAYER": "workqueue",  # OpenMP does not survive a fork.
            "PIP_NO_INDEX": "1",  # A cell's `pip install` fails at once, and changes nothing.
            **{name: os.environ[name] for name in kept if name in os.environ},
        }

    def _write_bytecode(self) -> None:
        """A confined worker cannot write bytecode, and without it takes twice as long to start."""
        compileall.compile_dir(_PACKAGE, quiet=2, rx=re.compile(r"[\\/]_course[\\/]"))
        specs = filter(None, map(find_spec, _LIBRARIES))
        if any(spec.cached and not Path(spec.cached).exists() for spec in specs):
            imports = (
                "import cogwork.course.grading.run.worker, ipywidgets, matplotlib.figure, pint, "
                "psutil, scipy.integrate, sympy.physics.mechanics, sympy.physics.units"
            )
            environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
            subprocess.run([*PYTHON, "-c", imports], env=environment, capture_output=True)


def _sites() -> list[Path]:
    """The folders that hold installed packages."""
    specs = filter(None, map(find_spec, _LIBRARIES))
    found = [Path(spec.origin).parent.parent for spec in specs if spec.origin]
    return list(dict.fromkeys([*found, *map(Path, site.getsitepackages())]))


@lru_cache(maxsize=4)
def _mounts(visible: tuple[Path, ...], hidden: tuple[Path, ...]) -> list[str]:
    """Bubblewrap's options to show and mask paths, under each of their names. The deeper wins."""
    shown = {name for path in visible if path.exists() for name in (path, path.resolve())}
    secrets = [path.resolve() for path in hidden]
    masked = {
        path / secret.relative_to(real)
        for path, real in ((path, path.resolve()) for path in shown)
        for secret in secrets
        if real in secret.parents
    }
    options: list[str] = []
    sealed: list[str] = []
    mounted: dict[Path, bool] = {}

    def is_seen(path: Path) -> bool:
        return next((mounted[folder] for folder in path.parents if folder in mounted), False)

    for path in sorted(shown | masked):
        if is_seen(path) == (path in shown):
            continue
        mounted[path] = path in shown
        if path in shown:
            options += ["--ro-bind", str(path), str(path)]
        elif path.is_dir():
            options += ["--tmpfs", str(path)]
            sealed += ["--remount-ro", str(path)]
        else:
            options += ["--ro-bind", os.devnull, str(path)]
    # The interpreter may be reached through links in folders that are not shown.
    link = Path(sys.executable)
    while link.is_symlink():
        if not is_seen(link):
            options += ["--symlink", str(link.resolve()), str(link)]
        link = Path(os.path.normpath(link.parent / link.readlink()))
    return options + sealed
