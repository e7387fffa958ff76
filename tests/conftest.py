"""Fixtures and settings that every test shares."""

import importlib
import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# These are scripts, and import peers that only the dev extra has.
collect_ignore = ["benchmarks"]

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile(
    "cogwork",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("cogwork")

# A shell's background jobs, such as some CI runs, ignore Ctrl+C, and so would every command
# that a test starts and then interrupts.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def _missing(reason):
    """Skip on a user's machine, but fail in CI, where a skip would hide a gap."""
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def repository():
    """The root of the checkout."""
    return Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def lacking():
    """`lacking(reason)` ends a test that this machine cannot run."""
    return _missing


@pytest.fixture(scope="session")
def program():
    """Find a system program that a test needs: `program("chromium")` is its path, as a string."""

    def find(name):
        return shutil.which(name) or _missing(f"This test needs the program {name} on PATH.")

    return find


@pytest.fixture(scope="session")
def optional_module():
    """Import a module of the `dev` extra: `optional_module("playwright.sync_api")`."""

    def load(name):
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            reason = f'This test needs {error.name}. Install it with: pip install -e ".[dev]"'
        _missing(reason)

    return load
