"""environment.yml and the pins give the same course as pyproject.toml."""

import tomllib

import pytest
import yaml
from packaging.requirements import Requirement

# conda-forge's plain matplotlib would bring Qt along.
PYPI_NAME = {
    "matplotlib-base": "matplotlib",
    "jupyter_server": "jupyter-server",
    "jupyter_core": "jupyter-core",
    "python-tzdata": "tzdata",
    "nbconvert-core": "nbconvert",
}
ONLY_FOR_CONDA = {"pip", "mpmath"}


@pytest.fixture(scope="module")
def environment(repository):
    return yaml.safe_load((repository / "environment.yml").read_bytes())


def versions(lines):
    requirements = map(Requirement, lines)
    return {PYPI_NAME.get(each.name, each.name): each.specifier for each in requirements}


def test_conda_asks_for_the_same_packages_and_versions(repository, environment):
    project = tomllib.loads((repository / "pyproject.toml").read_text("utf-8"))["project"]
    for_pip = versions(
        [
            "python" + project["requires-python"],
            *project["dependencies"],
            *project["optional-dependencies"]["fast"],
            *project["optional-dependencies"]["test"],
        ]
    )
    for_conda = versions(line for line in environment["dependencies"] if isinstance(line, str))
    assert {name: for_conda[name] for name in for_conda.keys() - ONLY_FOR_CONDA} == for_pip


def test_everything_but_cogwork_comes_from_conda_forge(environment):
    assert environment["channels"] == ["conda-forge", "nodefaults"]
    sections = [line for line in environment["dependencies"] if not isinstance(line, str)]
    assert sections == [{"pip": ["-e ."]}]


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_every_requirement_has_one_pin_that_meets_it(repository, python, system):
    settings = tomllib.loads((repository / "pyproject.toml").read_text("utf-8"))
    extras = settings["project"]["optional-dependencies"]
    needed = [*settings["project"]["dependencies"], *settings["build-system"]["requires"], "uv"]
    needed += [*extras["book"], *extras["fast"], *extras["test"]]
    lines = (repository / "source_lib/cogwork/constraints.txt").read_text("utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert not any("://" in line for line in lines)
    computer = {"python_full_version": f"{python}.0", "sys_platform": system}
    pins = [pin for pin in pins if not pin.marker or pin.marker.evaluate(computer)]
    for need in map(Requirement, needed):
        found = [each for pin in pins if pin.name == need.name for each in pin.specifier]
        assert [each.operator for each in found] == ["=="], f"Run .ci/pin, for {need}."
        assert found[0].version in need.specifier, f"Run .ci/pin, for {need}."
