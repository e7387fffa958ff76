"""Imports run one way, and only to what is declared. Read from the source, lazy imports too."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name

import pytest

NOTEBOOKS = {"IPython", "ipykernel", "ipywidgets", "jupyter_client", "jupyterlab", "nbformat"}
PLOTS = {"matplotlib", "PIL"}
GRADING = {"nbclient", "nbconvert", "nbgrader", "rich", "typer"}

# Each part of the package, and the other parts that it may import.
MAY_USE = {
    "__init__": {"figures"},  # only once a notebook shows a model
    "__main__": {"course"},
    "drives": set(),
    "robots": {"drives"},
    "figures": {"drives", "robots"},
    "checks": set(),
    "problems": {"checks"},
    "teaching": {"checks", "drives", "robots", "figures", "problems"},
    "inpage": {"checks"},
    "course": {"checks", "problems", "inpage"},
}
KEEPS_CLEAR_OF = {
    "drives": NOTEBOOKS | PLOTS | GRADING,
    "robots": NOTEBOOKS | PLOTS | GRADING,
    "figures": GRADING,
    "inpage": NOTEBOOKS | PLOTS | GRADING | {"scipy", "control"},
}


def imported(source, package):
    """The absolute, dotted name of everything that the source imports."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def forbidden(source, package, part):
    for name in imported(source, package):
        top, second = [*name.split("."), ""][:2]
        other_part = top == "cogwork" and second not in {"", part, *MAY_USE[part]}
        if other_part or top in KEEPS_CLEAR_OF.get(part, ()):
            yield name


@pytest.fixture(scope="module")
def modules(repository):
    """Every module's path, as seen from source_lib/, and its text."""
    root = repository / "source_lib"
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.py")}


def part_of(path):
    return path.parts[1].removesuffix(".py")


def package_of(path):
    return ".".join(path.parent.parts)


def test_every_part_has_a_rule(modules):
    assert {"drives", "course"} <= set(map(part_of, modules)) <= set(MAY_USE)


def test_imports_run_one_way(modules):
    breaches = [
        f"{path} imports {name}"
        for path, source in modules.items()
        for name in forbidden(source, package_of(path), part_of(path))
    ]
    assert breaches == []


@pytest.mark.parametrize(
    ("part", "source", "breach"),
    [
        ("drives", "import matplotlib.pyplot as plt", "matplotlib.pyplot"),
        ("robots", "from cogwork import figures", "cogwork.figures"),
        ("robots", "def show():\n    from IPython import display", "IPython.display"),
        ("checks", "from ..drives import Drive", "cogwork.drives.Drive"),
        ("figures", "from .. import course", "cogwork.course"),
        ("course", "import cogwork.robots", "cogwork.robots"),
    ],
)
def test_a_breach_is_found_however_it_is_written(part, source, breach):
    assert list(forbidden(source, f"cogwork.{part}", part)) == [breach]


def test_every_library_imported_is_a_declared_dependency(repository, modules):
    project = tomllib.loads((repository / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    fast = {re.match(r"[\w-]+", line)[0] for line in project["optional-dependencies"]["fast"]}
    providers = packages_distributions()
    libraries = {
        name.partition(".")[0]
        for path, source in modules.items()
        for name in imported(source, package_of(path))
        if package_of(path) != "cogwork.robots.compiled" or name.partition(".")[0] not in fast
    } - {"cogwork", *sys.stdlib_module_names}
    undeclared = {
        library
        for library in libraries
        if not declared & {name.lower().replace("_", "-") for name in providers.get(library, [])}
    }
    assert undeclared == set()


def test_start_needs_only_the_standard_library(repository):
    names = imported((repository / "start.py").read_bytes(), "")
    assert {name.partition(".")[0] for name in names} <= sys.stdlib_module_names


def test_importing_figures_does_not_load_robots():
    code = "import sys, cogwork.figures; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"cogwork.figures", "cogwork.robots"} & set(loaded) == {"cogwork.figures"}


def test_importing_robots_does_not_load_numba():
    code = "import sys, cogwork.robots; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"cogwork.robots", "numba", "llvmlite"} & set(loaded) == {"cogwork.robots"}


@pytest.mark.slow
def test_the_doctests_are_collected_without_numba(repository):
    code = "import sys, pytest; sys.modules.update(numba=None, llvmlite=None); "
    code += "sys.exit(pytest.main(['--collect-only', 'source_lib', 'tests/robots/compiled']))"
    done = subprocess.run([sys.executable, "-c", code], cwd=repository, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


def test_importing_cogwork_loads_nothing_heavy():
    code = "import sys; old = set(sys.modules); import cogwork; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name for name in loaded if name.split(".")[0] not in sys.stdlib_module_names} == {
        "cogwork"
    }
