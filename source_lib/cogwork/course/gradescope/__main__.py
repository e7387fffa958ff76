"""`python -m cogwork.course.gradescope FOLDER`, as run_autograder has it."""

import os
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    began = time.monotonic()
    # Else NumPy reserves memory for each processor of the host, of which the container has half.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from cogwork.course.gradescope.autograder import main

    main(Path(sys.argv[1]).resolve(), began)
