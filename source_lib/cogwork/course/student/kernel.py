"""Make Jupyter run notebooks with this interpreter, whatever other kernels the user has."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


@contextmanager
def jupyter_files(variable: str, files: dict[str, Any]) -> Iterator[None]:
    """Put JSON files first on one of Jupyter's search paths, leaving the user's own untouched."""
    before = os.environ.get(variable)
    with TemporaryDirectory(prefix="cogwork-") as folder:
        for name, content in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(content), encoding="utf-8")
        os.environ[variable] = os.pathsep.join(filter(None, [folder, before]))
        try:
            yield
        finally:
            if before is None:
                del os.environ[variable]
            else:
                os.environ[variable] = before


@contextmanager
def own_kernel() -> Iterator[None]:
    """Within this block the kernel named `python3` is the Python that has Cogwork installed."""
    from ipykernel.kernelspec import get_kernel_dict

    # Its command line begins with sys.executable.
    spec = get_kernel_dict() | {"display_name": "Python 3 (Cogwork)"}
    with jupyter_files("JUPYTER_PATH", {"kernels/python3/kernel.json": spec}):
        yield
