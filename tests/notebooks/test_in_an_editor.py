"""Run All and the tally, in a kernel that is sent cells as JupyterLab sends them."""

import re
import shutil
from dataclasses import dataclass

import pytest
from jupyter_client.manager import start_new_kernel

from cogwork.checks.judging.forms import form_key
from cogwork.checks.keys import FORM_FILE, KEY_FILE, key_bytes, read_key
from cogwork.course.authoring import masters

pytestmark = pytest.mark.slow

RIGHT, WRONG = "T_ride = 0.5 * 80 * (25 / 3.6) ** 2", "T_ride = 0.5 * 80 * 25**2"
CHECK, TALLY = masters.check_source("00-energy"), masters.tally_source("00")


@dataclass
class Ran:
    stops: bool  # whether the cells that wait to run would be dropped
    red: list
    text: str


@pytest.fixture(scope="module")
def client():
    manager, client = start_new_kernel()
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def run(client):
    def reply_to(request):
        while (reply := client.get_shell_msg(timeout=120))["parent_header"]["msg_id"] != request[
            "msg_id"
        ]:
            continue
        return reply["content"]

    def run(source, cell_id="added"):
        content = {"code": source, "silent": False, "stop_on_error": False}
        metadata = {"cellId": cell_id} if cell_id else {}
        request = client.session.msg("execute_request", content, metadata=metadata)
        client.shell_channel.send(request)
        outputs = []
        while {"execution_state": "idle"} not in outputs:
            message = client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") == request["msg_id"]:
                outputs.append(message["content"])
        return Ran(
            reply_to(request)["status"] != "ok",
            [out.get("ename") or out["text"] for out in outputs if is_red(out)],
            "".join(out.get("data", {}).get("text/plain", "") for out in outputs),
        )

    return run


def is_red(output):
    return "traceback" in output or output.get("name") == "stderr"


@pytest.fixture
def start_in(run):
    """Leave the kernel as if it had just started in a folder."""

    def start(folder):
        run("from cogwork.checks.sitting import last_checks; last_checks.clear()")
        run(f"import os; os.chdir({str(folder)!r})")
        run("%reset -f in")
        run("%reset -f")

    return start


@pytest.fixture
def folder(course, tmp_path, start_in):
    """A copy of lesson 00, in which the kernel has started."""
    copy = shutil.copytree(course.lessons / "00_start_here", tmp_path / "00_start_here")
    start_in(copy)
    return copy


def test_an_untouched_lesson_runs_to_its_tally_with_only_grey_cards(
    course, lesson, released, start_in, run
):
    """The cells that draw are slow, and test_stock_tools.py runs them in an untouched lesson."""
    start_in(course.lessons / lesson)
    untried, number = [], ""
    for cell in released.cells:
        number = "".join(re.findall(r"### Exercise (\S+):", cell.source)) or number
        if cell.cell_type != "code" or masters.DRAWING_TAGS & {*cell.metadata.get("tags", ())}:
            continue
        ran = run(cell.source, cell.id)
        assert (ran.stops, ran.red) == (False, []), cell.id
        if masters.role(cell) == "test":
            assert ran.text.startswith("○ Not tried yet.") and "restarted" not in ran.text
            untried.append(number)
    assert masters.is_tally(released.cells[-1])
    assert ran.text.startswith(f"0 of {len(untried)} right.\nNot tried yet: {', '.join(untried)}.")


def test_a_check_still_raises_but_only_other_programs_are_stopped(folder, run):
    run(WRONG)
    ran = run(f"{CHECK}\nreached = True")
    assert (ran.stops, ran.red, ran.text[0]) == (False, [], "✗")
    assert run("reached").red == ["NameError"]
    ran = run(CHECK, cell_id=None)
    assert (ran.stops, ran.red) == (True, ["NotPassed"])


@pytest.mark.parametrize(
    ("source", "cell_id", "error", "stops"),
    [
        ("T_ride = mass", "00-energy", "NameError", False),
        ("T_ride = 2 kg", "00-energy", "SyntaxError", False),
        ("raise KeyboardInterrupt", "00-energy", "KeyboardInterrupt", True),
        ("import no_such_library", "00-setup", "ModuleNotFoundError", True),
        ("1 / 0", "[added*", "ZeroDivisionError", True),
        (masters.check_source("00-unknown"), "00-unknown-check", "NotPassed", True),
        (masters.tally_source("77"), "77-tally", "NotPassed", True),
    ],
)
def test_any_other_error_is_shown_and_only_an_answers_is_passed(
    folder, run, source, cell_id, error, stops
):
    ran = run(source, cell_id)
    assert (ran.red, ran.stops) == ([error], stops)


def test_a_check_that_is_run_first_after_a_restart_says_so(folder, run):
    assert "Run All Above" in run(CHECK).text
    run("import numpy as np")
    assert "restarted" not in run(CHECK).text


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        ([RIGHT], "Not checked since Python started: 0.1, 0.2, 0.3, 0.4, 0.5, 0.6."),
        ([WRONG, CHECK], "Not right yet: 0.1."),
        ([WRONG, CHECK, RIGHT, CHECK], "Right: 0.1."),
        ([WRONG, CHECK, RIGHT], "Changed since its check: 0.1."),
        ([RIGHT, CHECK, WRONG], "Changed since its check: 0.1."),
        ([RIGHT, CHECK, "T_ride = mass"], "Changed since its check: 0.1."),
    ],
)
def test_the_tally_counts_a_verdict_only_while_the_answer_stands(folder, run, cells, line):
    for cell in cells:
        run(cell)
    heading, *lines = run(TALLY).text.split("\n")
    assert line in lines
    assert heading == ("1 of 6 right." if line == "Right: 0.1." else "0 of 6 right.")


def test_the_tally_of_a_lesson_for_credit_calls_nothing_right(folder, run):
    (folder / FORM_FILE).write_bytes(key_bytes(form_key(read_key(folder / KEY_FILE))))
    (folder / KEY_FILE).unlink()
    run(WRONG)
    run(CHECK)
    said = run(TALLY).text
    assert said.startswith("1 of 6 well formed.") and "right" not in said.lower()
