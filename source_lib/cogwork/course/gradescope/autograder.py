"""Grade the one submission in Gradescope's folder, by the code that `cogwork grade` uses."""

import json
import sys
import time
import traceback
from contextlib import closing
from pathlib import Path

from cogwork.checks.keys import Data
from cogwork.course.errors import Ungradable
from cogwork.course.files import replace_file
from cogwork.course.gradescope import results
from cogwork.course.gradescope.bundle import BUNDLE_FILE, Bundle
from cogwork.course.gradescope.settings import Settings
from cogwork.course.grading.collect.archives import FileReader, Item
from cogwork.course.grading.collect.intake import submission_of
from cogwork.course.grading.collect.uploads import Upload
from cogwork.course.grading.limits import MIB
from cogwork.course.grading.model import Person
from cogwork.course.grading.run.other_user import OtherUser
from cogwork.course.grading.run.runner import Runner
from cogwork.course.grading.scoring import score

_METADATA = "submission_metadata.json"
_RESULTS = "results/results.json"
_TOO_LARGE = "The upload is too large for the grader's memory. Clear the notebook's outputs."


def main(folder: Path, began: float) -> None:
    """Write the results, whatever happens. `began` is the `time.monotonic()` of the start."""
    try:
        outcome = _grade(folder, began)
    except Ungradable as error:
        outcome = results.not_graded(str(error))
    except MemoryError:
        outcome = results.not_graded(_TOO_LARGE)
    except Exception:
        traceback.print_exc()  # Only instructors see what is printed, and it may quote a key.
        outcome = results.unfinished()
    outcome["execution_time"] = round(time.monotonic() - began)
    replace_file(folder / _RESULTS, json.dumps(outcome, indent=1).encode())


def _grade(folder: Path, began: float) -> Data:
    bundle = Bundle.read(folder / "source")
    lesson, settings, owner = bundle.lesson, bundle.settings, ""
    if bundle.seats:
        owner = bundle.seats.owner(json.loads((folder / _METADATA).read_bytes())["users"])
        lesson = bundle.lesson_at(bundle.seats.owners[owner])
    runner = _confined_runner(folder, settings, began)
    _limit_own_memory(settings.grader_mb)
    try:
        with closing(FileReader()) as reader:
            # All that is there is one student's, however it is named.
            upload = Upload(Person(owner), Item("submission", True, path=folder / "submission"), "")
            scored = score(runner, lesson, submission_of(reader, [upload]))
    finally:
        runner.stop()
    return results.graded(lesson, scored, owner, settings.hide_until_due)


def _confined_runner(folder: Path, settings: Settings, began: float) -> Runner:
    inside = ("source", f"source/{BUNDLE_FILE}", "submission", "results", _RESULTS, _METADATA)
    private = [path for path in (folder, *map(folder.joinpath, inside)) if path.exists()]
    try:
        for path in private:
            path.chmod(path.stat().st_mode & 0o700)
        runner = Runner(settings.limits, private, OtherUser, began + settings.seconds_to_run)
        why = runner.unconfined
    except OSError as error:
        why = str(error)
    if why:
        print(f"Students' code cannot be kept from the key: {why}.", file=sys.stderr)
        raise Ungradable(
            "The grader cannot run your code as an unprivileged user, so it has not run it. "
            "Tell your instructor, who will find the cause in the autograder's output."
        )
    return runner


def _limit_own_memory(megabytes: int) -> None:
    """A huge upload should raise MemoryError here, and not have the container killed."""
    import resource

    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MIB, hard))
