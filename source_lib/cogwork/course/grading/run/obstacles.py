"""Why bubblewrap does not start, and how to mend that."""

import re
from contextlib import suppress
from pathlib import Path

INSTALL = "`sudo apt install bubblewrap` or `conda install -c conda-forge bubblewrap`"
MISSING = f"bubblewrap is not installed. Install it with {INSTALL}."
NOT_LINUX = "bubblewrap runs only on Linux. On Windows, grade in WSL 2; on macOS, in a Linux VM."

_SWITCHES = {"user.max_user_namespaces": 15000, "kernel.unprivileged_userns_clone": 1}
_OLD = re.compile("Unknown option", re.IGNORECASE)
_APPARMOR = re.compile("[ug]id map|RTM_NEW")
_NAMESPACES = re.compile("namespace|pivot_root|make / slave", re.IGNORECASE)


def explain(program: str, said: str) -> str:
    """The cause and its mend, given the last line that `program`, a bubblewrap, printed."""
    if _OLD.search(said):
        mend = (
            f"{program} is too old: 0.8 or newer is needed, and Ubuntu 22.04 has 0.6.1. Get a "
            "newer one with `conda install -c conda-forge bubblewrap`."
        )
    elif _APPARMOR.search(said):
        mend = (
            "AppArmor refuses like this on Ubuntu 24.04 and later. Give bubblewrap a profile "
            "that allows `userns` (docs/grading.md has one), or run "
            "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`."
        )
    elif _NAMESPACES.search(said) and (switch := _switched_off()):
        mend = f"User namespaces are off. Run `sudo sysctl {switch}={_SWITCHES[switch]}`."
    elif _NAMESPACES.search(said):
        mend = (
            "It may not make namespaces here, as is usual in a Docker container. Start the "
            "container with `--security-opt seccomp=unconfined --security-opt "
            "apparmor=unconfined`, or grade outside it."
        )
    elif said.startswith("bwrap:"):
        mend = "Try `bwrap --unshare-all --ro-bind / / true` to see whether it works at all."
    else:
        return (
            f"Python does not run inside bubblewrap ({said}). Install Cogwork and its packages "
            "in one virtual or conda environment, as `python start.py` does."
        )
    return f"bubblewrap does not start ({said}). {mend}"


def _switched_off() -> str:
    """The kernel setting that forbids user namespaces, or "" if none does."""
    for name in _SWITCHES:
        with suppress(OSError):
            if Path("/proc/sys", *name.split(".")).read_bytes().strip() == b"0":
                return name
    return ""
