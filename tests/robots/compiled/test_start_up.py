"""The first compile, the cache, and doing without either Numba or a cache."""

import os
import subprocess
import sys

import pytest

from cogwork.robots import Robot

PROGRAM = """
from cogwork.robots import Body, Robot
stone = Robot([Body("height", joint="prismatic", mass=1)])
stone.compile()
print(stone.compile().forward_dynamics([0], [0], [0]))
"""


def complaints(*wrapper, **variables):
    """What a new Python writes to stderr, as it compiles a robot twice."""
    command = [*wrapper, sys.executable, "-c", PROGRAM]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.stdout == "[-9.81]\n", done.stderr
    return done.stderr


def test_without_numba_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.raises(ModuleNotFoundError, match="extra `fast`.*py numba.*pip install numba"):
        Robot([]).compile()


@pytest.mark.slow
def test_the_first_compile_says_so_and_a_cached_start_does_not(tmp_path):
    assert complaints(NUMBA_CACHE_DIR=str(tmp_path)).count("Compiling the dynamics") == 1
    assert complaints(NUMBA_CACHE_DIR=str(tmp_path)) == ""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="bwrap is for Linux.")
def test_an_install_with_nowhere_to_write(program):
    # A read-only mount binds even root, as a file's mode does not.
    read_only = [program("bwrap"), "--ro-bind", "/", "/"]
    assert complaints(*read_only).count("Compiling the dynamics") == 1
