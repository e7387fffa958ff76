"""Set Cogwork up in .venv, on first use, and run it.

    python start.py                 open the lessons in JupyterLab
    python start.py test [ARGS]     run the tests and validate every notebook; ARGS go to pytest
    python start.py add PATH        add the lessons of a student zip, or of the folder it became
    python start.py book [ARGS]     install the tools for the book, and build it; --serve serves it
    python start.py numba           install Numba now, for Robot.compile()
    python start.py COMMAND [ARGS]  run `cogwork COMMAND`; `python start.py --help` lists them

Python 2 must be able to parse this file, to say that it is too old. Hence the type comments, and
no f-strings.
"""

import sys

if sys.version_info < (3, 11):
    sys.exit(
        "Cogwork needs Python 3.11 or newer, and this is Python %d.%d.\n"
        "Try `python3 start.py`, or install a newer Python from python.org." % sys.version_info[:2]
    )

import ast
import contextlib
import importlib.util
import json
import os
import shutil
import signal
import subprocess
import time
import tomllib
import zipfile
import zlib
from collections.abc import Iterator  # noqa: F401 (for a type comment)
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
RECORD = VENV / "cogwork.json"
DONE = VENV / "cogwork-done"  # An empty file for each of LATER_STEPS that need not be repeated.
LOG = VENV / "install.log"
LOCK = ROOT / ".venv.lock"
# Inside the package, so that every zip and wheel has it. Relative, as uv splits it at spaces.
PINS = "source_lib/cogwork/constraints.txt"

PIP = [str(PYTHON), "-I", "-X", "utf8", "-u", "-m", "pip", "--disable-pip-version-check"]
# uv reads none of pip's settings. These have a variable of the same meaning,
UV_VARIABLES = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "constraint": "UV_CONSTRAINT",
    "cert": "SSL_CERT_FILE",
    "timeout": "UV_HTTP_TIMEOUT",
    "default-timeout": "UV_HTTP_TIMEOUT",
    "no-cache-dir": "UV_NO_CACHE",
}
# and these do not bear on what is fetched, or from where. Any other leaves the install to pip.
HARMLESS = {"break-system-packages", "cache-dir", "config-file", "disable-pip-version-check"}
HARMLESS |= {"no-color", "no-input", "no-warn-script-location", "prefer-binary", "progress-bar"}
HARMLESS |= {"quiet", "require-virtualenv", "retries", "root-user-action", "user", "verbose"}

# All that a student zip holds. Nothing else is taken from one, and so nothing in work/.
HANDOUT = {"lessons", "source_lib", "start.py", "pyproject.toml", "hatch_build.py"}
HANDOUT |= {"README.md", "LICENSE"}
MAX_HANDOUT_BYTES = 500 * 10**6

# loadscope keeps a notebook's cells together, in one kernel.
PYTEST = ["pytest", "-m", "not slow", "--nbval", "-n", "2", "--dist", "loadscope"]
PYTEST += ["-o", "testpaths=solutions tests source_lib", "--ignore-glob", "tests/*.ipynb"]


def say(message):
    # type: (str) -> None
    sys.stderr.write(message + "\n")


def environment():
    # type: () -> dict[str, str]
    """The caller's variables, with .venv activated and nothing left that could shadow it."""
    shadows = {"PYTHONHOME", "PYTHONPATH", "PIP_TARGET", "PIP_PREFIX"}
    shadows.add("PYTHONDONTWRITEBYTECODE")  # uv leaves it to the first import to write bytecode.
    variables = {name: value for name, value in os.environ.items() if name not in shadows}
    # JUPYTER_PATH outranks every other place where a "python3" kernel may be registered.
    for name, first in [("PATH", PYTHON.parent), ("JUPYTER_PATH", VENV / "share" / "jupyter")]:
        variables[name] = os.pathsep.join(filter(None, [str(first), variables.get(name)]))
    variables.update(VIRTUAL_ENV=str(VENV), PIP_USER="0", PYTHONUTF8="1")
    return variables


def pins():
    # type: () -> list[str]
    path = ROOT / PINS
    return path.read_text(encoding="utf-8-sig").splitlines() if path.exists() else []


def wanted():
    # type: () -> dict[str, object]
    """What a finished install records: where it was made, and from which requirements."""
    path = ROOT / "pyproject.toml"
    try:
        project = tomllib.loads(path.read_text(encoding="utf-8-sig"))["project"]
    except FileNotFoundError:
        sys.exit("%s is missing. Unpack the whole course, and run the start.py in it." % path)
    except (ValueError, KeyError) as error:
        sys.exit("%s is damaged (%s). Mend it, or download the course again." % (path, error))
    return {"folder": str(ROOT), "project": project, "pins": pins()}


def recorded():
    # type: () -> dict[str, object] | None
    """The last install's record: empty if it never finished, None if there has been none."""
    try:
        return dict(json.loads(RECORD.read_text(encoding="utf-8")))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, TypeError):
        return {}


def venv_has(module):
    # type: (str) -> bool
    """Whether the Python in .venv still starts, is new enough and can import the module."""
    probe = "import sys, %s; sys.exit(sys.version_info < (3, 11))" % module
    try:
        done = subprocess.run([PYTHON, "-I", "-c", probe], capture_output=True)
    except OSError:
        return False
    return done.returncode == 0


def is_ready():
    # type: () -> bool
    return wanted() == recorded() and venv_has("cogwork")


def reason_to_rebuild():
    # type: () -> str | None
    """Why .venv has to be made anew, or None if it is fit to install into."""
    record = recorded()
    if not VENV.exists():
        return "This is the first start."
    if record == {}:
        return "The last install did not finish."
    if record and record.get("folder") != str(ROOT):
        return "The course folder has been moved or copied."
    if not venv_has("pip"):
        return "The Python in .venv is incomplete, too old or gone."
    return None


def make_venv():
    # type: () -> None
    if not all(importlib.util.find_spec(module) for module in ["venv", "ensurepip"]):
        sys.exit(
            "This Python cannot make a virtual environment: it lacks venv or ensurepip.\n"
            "On Debian or Ubuntu, run `sudo apt install python%d.%d-venv` and start again."
            % sys.version_info[:2]
        )
    is_venv = (VENV / "pyvenv.cfg").exists() or RECORD.exists()
    if VENV.exists() and not is_venv and (VENV.is_file() or any(VENV.iterdir())):
        sys.exit("%s is not a virtual environment. Rename or delete it, and start again." % VENV)
    # sys.executable may itself lie in the .venv that is about to be cleared.
    python = getattr(sys, "_base_executable", sys.executable)
    say("  Making the environment")
    if subprocess.call([python, "-I", "-m", "venv", "--clear", VENV], env=environment()):
        sys.exit("Could not make %s; the reason is above. Mend that, and start again." % VENV)


def log_lines():
    # type: () -> list[str]
    return LOG.read_text(encoding="utf-8", errors="replace").strip().splitlines()


def run(title, command, variables=None):
    # type: (str, list[str], dict[str, str] | None) -> bool
    """Run a command into LOG, and show its time and latest line. True if it succeeded."""
    say("  " + title)
    began, width = time.monotonic(), shutil.get_terminal_size().columns - 1
    with LOG.open("wb") as log:
        variables = variables or environment()
        process = subprocess.Popen(command, cwd=ROOT, env=variables, stdout=log, stderr=log)
    with process:
        while process.poll() is None and sys.stderr.isatty():
            status = "    %d s  %s" % (time.monotonic() - began, "".join(log_lines()[-1:]).strip())
            sys.stderr.write(status[:width].ljust(width) + "\r")
            time.sleep(0.2)
    if sys.stderr.isatty():
        sys.stderr.write(" " * width + "\r")
    return process.returncode == 0


def failure(message):
    # type: (str) -> str
    """The message, below the end of what the last command printed."""
    return "\n%s\n\n%s" % ("\n".join(log_lines()[-25:]), message)


def ask_pip(arguments):
    # type: (list[str]) -> subprocess.CompletedProcess[bytes]
    command = PIP + arguments
    return subprocess.run(command, cwd=ROOT, env=environment(), input=b"", capture_output=True)


def index_answers():
    # type: () -> bool
    """Whether pip can find hatchling, as it can on any index that Cogwork installs from."""
    probe = ["index", "versions", "hatchling", "--retries", "0", "--timeout", "5"]
    return ask_pip(probe).returncode == 0


def uv_environment():
    # type: () -> dict[str, str] | None
    """The variables with which uv fetches as pip would, or None if there are none such."""
    listing = ask_pip(["config", "list"])
    if listing.returncode:
        return None
    lines = listing.stdout.decode().splitlines()
    # uv's own settings are left out, so that uv and pip never use different indexes.
    own = {name for name in os.environ if name.startswith("UV_")} - {"UV_CACHE_DIR"}
    variables = {name: value for name, value in environment().items() if name not in own}
    variables.update(UV_NO_CONFIG="1", UV_SYSTEM_CERTS="1", UV_INDEX_STRATEGY="unsafe-best-match")
    for section in ["global.", "install.", ":env:."]:  # As in pip, the later outranks the earlier.
        for line in (line for line in lines if line.startswith(section)):
            name, quoted = line.removeprefix(section).split("=", 1)
            value = ast.literal_eval(quoted)
            if not value or name in HARMLESS:
                continue
            if name not in UV_VARIABLES:
                say("  Using pip, which is slower than uv, because of your pip setting `%s`" % name)
                return None
            separator = "," if name == "find-links" else " "
            words = [value] if name == "cert" else value.split()
            variables[UV_VARIABLES[name]] = separator.join(words)
    variables["UV_CONSTRAINT"] = (variables.get("UV_CONSTRAINT", "") + " " + PINS).strip()
    return variables


def install_pinned(target):
    # type: (str) -> bool
    # Wheels only: to build NumPy or LLVM from source would take an hour, and usually fail.
    install = ["install", "--only-binary", ":all:"]
    pip = PIP + install + ["-c", PINS]
    variables = uv_environment()
    if variables and (venv_has("uv") or run("Fetching uv, a fast installer", pip + ["uv"])):
        uv = [str(PYTHON), "-I", "-m", "uv", "pip"] + install + ["--python", str(PYTHON)]
        if run("Installing with uv", uv + ["--build-constraints", PINS, "-e", target], variables):
            return True
    return run("Installing with pip", pip + ["-e", target])


def install_packages(target):
    # type: (str) -> bool
    """Install "." or ".[extra]", at other versions if the pinned cannot be had. True if done."""
    (DONE / "bytecode").unlink(missing_ok=True)
    if pins():
        if install_pinned(target):
            return True
        if not index_answers():
            return False
    pip = PIP + ["install", "--prefer-binary", "--only-binary", "numba,llvmlite", "-e", target]
    return run("The tested versions are not to be had for this computer. Trying others", pip)


def install():
    # type: () -> None
    reason = reason_to_rebuild()
    say(reason or "The requirements have changed, or are not all installed.")
    say("Installing into %s. This needs the internet." % VENV)
    if reason:
        make_venv()
    before = recorded()
    RECORD.write_text("{}", encoding="utf-8")
    if install_packages("."):
        shutil.rmtree(DONE, ignore_errors=True)
        RECORD.write_text(json.dumps(wanted()), encoding="utf-8")
        return
    if before:  # A failed update is no reason to throw a working install away.
        RECORD.write_text(json.dumps(before), encoding="utf-8")
        if before.get("project") == wanted()["project"] and venv_has("cogwork"):
            say(failure("The update failed; the reason is above. Going on with what is installed."))
            return
    sys.exit(
        failure(
            "The install failed; the reason is above. Check the internet connection and the\n"
            "free disk space (1 GB), and start again. Your work is untouched."
        )
    )


def mark_done(step):
    # type: (str) -> None
    DONE.mkdir(exist_ok=True)
    (DONE / step).touch()


def install_tools(extra):
    # type: (str) -> None
    purpose = {"book": "the book", "test": "the tests"}[extra]
    say("Installing the tools for %s. This needs the internet." % purpose)
    if not install_packages(".[%s]" % extra):
        advice = "the reason is above.\nCheck the internet connection, and start again."
        sys.exit(failure("The tools for %s were not installed; %s" % (purpose, advice)))
    mark_done(extra)


def install_numba():
    # type: () -> bool
    say("Installing Numba, for Robot.compile(). This needs the internet.")
    installed = install_packages(".[fast]")
    if not installed:
        say(failure("Numba was not installed; the reason is above. Some computers have none."))
        say("All but Robot.compile() works. To try again, run `python start.py numba`.")
    if installed or index_answers():  # A lost connection does not show that there is no wheel.
        mark_done("numba")
    return installed


def try_for_numba():
    # type: () -> None
    if index_answers():
        install_numba()
    elif not venv_has("numba"):
        say("Numba, for Robot.compile(), will be installed when the internet can be reached.")


def write_bytecode():
    # type: () -> None
    """uv writes none, and nor can the grader's sandbox. Without it, imports take twice as long."""
    command = [str(PYTHON), "-I", "-m", "compileall", "-q", "-j", "0"]
    command += ["-x", r"site-packages.*[\\/]tests[\\/]"]
    command += [str(VENV / ("Lib" if sys.platform == "win32" else "lib"))]
    run("Compiling the libraries, once", command)
    mark_done("bytecode")  # Even after an error: some packages hold files that are not Python 3.


LATER_STEPS = {
    "book": lambda: install_tools("book"),
    "test": lambda: install_tools("test"),
    "numba": try_for_numba,
    "bytecode": write_bytecode,
}


def later_steps(command):
    # type: (str) -> list[str]
    """What a command needs beyond the first install."""
    if command == "test":
        return ["test", "numba", "bytecode"]
    if command == "grade":  # A student's answer may use Numba.
        return ["numba", "bytecode"]
    if command == "book" and (ROOT / "solutions").is_dir():  # Else cogwork says there is no book.
        return ["book"]
    # work/ exists from the second start on.
    if command == "lab" and (ROOT / "work").exists() and not (DONE / "numba").exists():
        notebooks = ROOT.glob("lessons/*/*.ipynb")
        return ["numba"] if any(b".compile(" in path.read_bytes() for path in notebooks) else []
    return []


def lock(descriptor):
    # type: (int) -> None
    """Keep a second start.py from taking an install under way for an interrupted one."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        sys.exit("Another start.py is installing here. Let it finish, and start again.")
    except OSError:
        pass  # Some network drives have no locks.


@contextlib.contextmanager
def installing():
    # type: () -> Iterator[None]
    """Hold the lock, and turn Ctrl+C or a folder that cannot be written into a message."""
    try:
        with LOCK.open("a") as handle:
            lock(handle.fileno())
            yield
    except KeyboardInterrupt:
        say("\nThe install was interrupted. Start again to finish it.")
        sys.exit(130)
    except OSError as error:
        sys.exit("Could not set up in %s: %s\nUse a folder that you can write to." % (ROOT, error))


def set_up(command):
    # type: (str) -> None
    if not is_ready():
        with installing():
            install()
    for step in later_steps(command):
        if not (DONE / step).exists():
            with installing():
                LATER_STEPS[step]()


def hand_over(module_and_arguments):
    # type: (list[str]) -> None
    """Run a module in .venv, which from here on gets Ctrl+C and decides the exit code."""
    # -P: a student's own random.py or numpy.py in this folder must not replace the real one.
    command = [str(PYTHON), "-P", "-m"] + module_and_arguments
    if sys.platform == "win32":  # Its exec returns to the prompt while the program still runs.
        signal.signal(signal.SIGINT, lambda number, frame: None)
        sys.exit(subprocess.call(command, env=environment()))
    os.execve(PYTHON, command, environment())


def enter_course(arguments):
    # type: (list[str]) -> list[str]
    """Change to the course's folder, and return the arguments with their paths still true."""
    say("Working in %s" % ROOT)
    words = []
    for word in arguments:
        words += word.split("=", 1) if word.startswith("--out=") else [word]
    for index, word in enumerate(words):
        # Digits are a lesson's number. Path.exists would raise on a word too long for a name.
        is_input = not word.isdigit() and os.path.exists(word)  # noqa: PTH110
        if is_input or words[index - 1 : index] == ["--out"]:
            words[index] = str(Path(word).absolute())
    os.chdir(ROOT)
    return words


def is_handed_out(name):
    # type: (str) -> bool
    parts = name.split("/")
    is_plain = not {"", "..", "__pycache__"} & set(parts) and not set(name) & set("\\:")
    return is_plain and parts[0] in HANDOUT


def read_handout(source):
    # type: (Path) -> dict[str, bytes]
    """The files of a student zip, packed or unpacked, by name."""
    if source.is_dir():
        paths = [source / top for top in HANDOUT]
        paths += [path for top in paths for path in top.rglob("*")]
        found = {path.relative_to(source).as_posix(): path for path in paths if path.is_file()}
        return {name: path.read_bytes() for name, path in found.items() if is_handed_out(name)}
    with zipfile.ZipFile(source) as archive:
        entries = [entry for entry in archive.infolist() if is_handed_out(entry.filename)]
        if sum(entry.file_size for entry in entries) > MAX_HANDOUT_BYTES:
            raise ValueError("it unpacks to over %d MB" % (MAX_HANDOUT_BYTES // 10**6))
        return {entry.filename: archive.read(entry) for entry in entries}


def add(arguments):
    # type: (list[str]) -> None
    """Do what unpacking a student zip over this folder would."""
    if len(arguments) != 1:
        sys.exit("Name one zip or folder, in quotes if it has spaces: python start.py add PATH")
    if (ROOT / "solutions").exists():
        sys.exit("This folder has the masters. Add student zips to a student's copy only.")
    source = Path(arguments[0]).expanduser()
    try:
        files = read_handout(source)
    except (OSError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        sys.exit("Cannot read %s (%s). Check the path, or download it again." % (source, error))
    paths = [name.split("/") for name in files]
    lessons = sorted({parts[1] for parts in paths if parts[0] == "lessons" and parts[2:]})
    if "start.py" not in files or not lessons:
        sys.exit("%s has no start.py and lessons/. Name the zip that you were sent." % source)
    try:
        for name, content in files.items():
            path = ROOT / name
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_name(".%s.partial" % path.name)
            partial.write_bytes(content)
            partial.replace(path)
    except OSError as error:
        sys.exit("Could not add to %s: %s\nMend that, and add it again." % (ROOT, error))
    say("Added %s. Now run `python start.py` in %s" % (", ".join(lessons), ROOT))


def mention_earlier_folder():
    # type: () -> None
    """An archiver may unpack the next zip beside the course, or inside it, and not over it."""
    if (ROOT / "work").exists() or (ROOT / "solutions").exists():
        return
    try:
        nearby = [ROOT.parent] + sorted(ROOT.parent.iterdir())
    except OSError:
        return
    for folder in nearby:
        # Unlike Path.exists, this never raises at a neighbour that is closed to us.
        if all(map(os.path.exists, [folder / "work", folder / "source_lib" / "cogwork"])):
            say(
                "Your earlier work seems to be in %s, and this is a second folder.\n"
                "To keep all in one, press Ctrl+C and type, in that folder:\n\n"
                '    python start.py add "%s"\n' % (folder, ROOT)
            )
            return


def main(arguments):
    # type: (list[str]) -> None
    command, rest = (arguments[0], arguments[1:]) if arguments else ("lab", [])
    if command == "test" and not (ROOT / "tests").is_dir():
        sys.exit("This copy has no tests/. To check your answers, run `python start.py check`.")
    if command == "add":
        add(rest)
        return
    if not VENV.exists():
        mention_earlier_folder()  # Before the install, and again after it.
    set_up("--help" if "--help" in rest and command != "test" else command)
    if command == "numba":
        with installing():
            sys.exit(0 if install_numba() else 1)
    mention_earlier_folder()
    here = Path.cwd().resolve()
    # cogwork looks for the course at or above the current folder; pytest has to be at its root.
    misplaced = here != ROOT if command == "test" else not here.is_relative_to(ROOT)
    if misplaced and command != "init":
        rest = enter_course(rest)
    hand_over((PYTEST if command == "test" else ["cogwork", command]) + rest)


if __name__ == "__main__":
    main(sys.argv[1:])
