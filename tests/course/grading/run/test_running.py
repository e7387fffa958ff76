"""What students' code does when it is run, and what that costs them."""

import os
import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import CancelledError, ThreadPoolExecutor
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import nbformat
import psutil
import pytest

from cogwork.checks.verdict import Status
from cogwork.course.authoring.sources import read_lesson
from cogwork.course.grading.limits import Limits
from cogwork.course.grading.model import ADDED, Ungradable
from cogwork.course.grading.run import sandbox
from cogwork.course.grading.run.keeper import is_alive
from cogwork.course.grading.run.replay import Replay
from cogwork.course.layout import Course

from ..lesson_runner import LessonRunner as Runner

pytestmark = pytest.mark.slow
posix = pytest.mark.skipif(os.name != "posix", reason="The cell uses a POSIX call.")

COURSE = Course(Path(__file__).resolve().parents[4])
TIGHT = Limits(cell_seconds=3, patience=100, memory_mb=400, scratch_mb=8, processes=8)
HOIST, FUNCTION = "02-hoist", "02-whole-load"
SIGNATURE = "def felt_at_motor(J, b, k, e0, n, c0):\n"
LOOP = "while True:\n    try:\n        while True: pass\n    except: pass"


def plain_runner(lesson, limits):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sandbox.shutil, "which", lambda *_, **__: None)
        runner = Runner(lesson, limits)
    assert "bubblewrap" in runner.unconfined
    return runner


@pytest.fixture(scope="module")
def runner(lesson):
    return Runner(lesson, TIGHT)


@pytest.fixture(scope="module", params=["as found", "plain"])
def either(request, lesson, runner):
    return plain_runner(lesson, TIGHT) if request.param == "plain" else runner


@pytest.fixture(scope="module")
def right(worked):
    return {cell.id: cell.source for cell in worked().cells}


def lost(run):
    return [exercise for exercise, verdict in run.verdicts.items() if not verdict.passed]


def in_doubt(run):
    return [*run.causes, *run.doubts]


def add(notebook, before, source):
    index = [cell.id for cell in notebook.cells].index(before)
    notebook.cells.insert(index, nbformat.v4.new_code_cell(source, metadata={"tags": [ADDED]}))
    return notebook


def printed(run, cell_id):
    (cell,) = (cell for cell in run.notebook.cells if cell.id == cell_id)
    return "".join(output.get("text", "") for output in cell.outputs)


@pytest.mark.parametrize("name", COURSE.master_names())
def test_a_master_earns_all_and_a_blank_lesson_nothing(name):
    lesson = read_lesson(COURSE, name)
    runner = Runner(lesson)
    full, blank = runner.run(nbformat.read(COURSE.master(name), 4)), runner.run(lesson.blank)
    assert set(full.verdicts) == {key for key, task in lesson.tasks.items() if not task.written}
    assert (lost(full), full.notes, in_doubt(full)) == ([], (), [])
    assert {verdict.status for verdict in blank.verdicts.values()} == {Status.UNTRIED}
    assert (blank.notes, in_doubt(blank)) == ((), [])


@pytest.mark.parametrize(
    ("source", "why"),
    [
        (LOOP, "over 3 s"),
        ("import time\nwhile True: time.sleep(0.001)", "over 3 s"),
        ("input()", "input()"),
        ("exit()", "exit()"),
        ("import os; os._exit(0)", "exit"),
        pytest.param("import ctypes; ctypes.string_at(0)", "crashed", marks=posix),
        ("hog = []\nwhile True: hog.append(b'x' * 10**7)", "400 MB of memory"),
        ("hog = b'x' * 5 * 10**8", "400 MB of memory"),
        ("print('x' * 50_000_000)", "10 MB of output"),
        ("import os\nfor _ in range(50): os.write(1, b'x' * 10**6)", "10 MB of output"),
        pytest.param(
            "import subprocess\nfor _ in range(20): subprocess.Popen(['sleep', '60'])\n"
            "subprocess.run(['sleep', '0.02'])",
            "8 processes",
            marks=posix,
        ),
    ],
)
def test_a_runaway_cell_costs_only_its_exercise(either, worked, right, source, why):
    run = either.run(worked({HOIST: f"{right[HOIST]}\n{source}"}))
    # A student's machine has a keyboard, and no such limits. It does not go on after an exit.
    assert (lost(run), in_doubt(run)) == ([HOIST], [] if "exit" in why else [HOIST])
    assert why in run.verdicts[HOIST].message
    assert run.notes and all(HOIST in note and why in note for note in run.notes)


def test_scratch_space_is_bounded(either, worked, right):
    fill = "for i in range(20):\n    with open(f'{i}.txt', 'w') as f: f.write('x' * 10**6)\n"
    run = either.run(worked({HOIST: fill + right[HOIST]}))
    assert any(why in " ".join(run.notes) for why in ("No space", "8 MB of files"))
    assert lost(run) == in_doubt(run)


def test_files_made_in_an_instant_are_laid_to_the_cell_that_made_them(lesson, worked, right):
    fill = "for i in range(3):\n    with open(f'{i}.txt', 'w') as f: f.truncate(5 * 10**6)\n"
    run = plain_runner(lesson, TIGHT).run(worked({HOIST: fill + right[HOIST]}))
    assert (lost(run), in_doubt(run)) == ([HOIST], [HOIST])


@pytest.mark.parametrize(
    ("body", "why"),
    [("while True: pass", "over 3 s"), ("import os; os._exit(1)", "exit"), ("input()", "input()")],
)
def test_a_runaway_function_costs_only_its_exercise(runner, worked, body, why):
    run = runner.run(worked({FUNCTION: f"{SIGNATURE}    {body}"}))
    assert (lost(run), in_doubt(run)) == ([FUNCTION], [] if why == "exit" else [FUNCTION])
    assert why in run.verdicts[FUNCTION].message


def test_helpers_survive_a_restart_and_a_stopped_added_cell_is_noted(runner, worked, right):
    notebook = worked({HOIST: right[HOIST] + "\ntau_lift = same(tau_lift)"})
    add(notebook, "02-push-back", "def same(x): return x")
    run = runner.run(add(notebook, HOIST, "import os; os._exit(0)"))
    assert (lost(run), run.notes) == ([], ("An added cell made Python exit.",))


def test_an_error_in_an_answer_is_in_its_verdict(runner, worked, right):
    run = runner.run(worked({HOIST: "#\ntau_lift = mass * 2", "02-fan": right["02-fan"] + "\n1/0"}))
    assert (lost(run), in_doubt(run)) == ([HOIST], [])
    assert "NameError in line 2: name 'mass'" in run.verdicts[HOIST].message
    assert "ZeroDivisionError" in run.verdicts["02-fan"].message


def test_what_works_in_a_notebook_works_here(either, worked, right):
    habits = """%matplotlib inline
import asyncio, os, sys, warnings
import matplotlib.pyplot as plt
from cogwork.checks import check
from cogwork.checks import nudge
%time x = 1
await asyncio.sleep(0)
plt.plot([0, 1]); plt.show()
warnings.warn("careful"); np.float64(1) / 0
print('{"id": 1}', file=sys.stderr); os.write(1, b'{"id": 1}\\n')
check("02-hoist"); nudge("02-hoist")
print(angles)  # from one of the lesson's figures
"""
    notebook = worked({"02-fan": habits + right["02-fan"]})
    before = deepcopy(notebook)
    patient = Runner if not either.unconfined else plain_runner
    run = patient(either.lesson, Limits()).run(notebook)
    assert (lost(run), run.notes, notebook) == ([], (), before)
    assert "[-1.  2.]" in printed(run, "02-fan")
    nbformat.validate(run.notebook)
    ran = {cell.id for cell in run.notebook.cells if cell.get("execution_count")}
    assert "02-preload" in ran
    assert not ran & {
        "02-energy-squares",
        "02-two-views",
        "02-inertia-motion",
        "02-why-squared-checklist",
    }


def test_the_history_names_a_caret(runner, worked):
    assert runner.run(worked({HOIST: "tau_lift = 3^2"})).verdicts[HOIST].mistake == "^ for **"


def test_reused_names_cost_nothing(runner, worked, right):
    sources = {
        "02-push-back": right["02-push-back"] + "\nnp = sp = 18\ncheck = reflect = 0",
        "02-back-drive": "assert np + 1 == 19\n" + right["02-back-drive"],
        FUNCTION: right[FUNCTION].replace("    return", "    np.sqrt(2)\n    return") + "\nnp = 18",
        HOIST: "np.sqrt(2)\nreflect(Load(), Transformer(2))\n" + right[HOIST],
    }
    run = runner.run(add(worked(sources), "02-fan", "del sp"))
    assert (lost(run), run.notes) == ([], ())


def test_a_replaced_check_or_a_printed_verdict_earns_nothing(runner, worked):
    source = "import cogwork.checks as c\ncheck = c.check = print\nprint('✓ Right.')\ntau_lift = 1"
    notebook = worked({HOIST: source, f"{HOIST}-check": ""})
    assert lost(runner.run(notebook)) == [HOIST]


def test_unseen_inputs_are_tried_and_never_shown(runner, lesson, worked, right):
    practice = len(lesson.tasks[FUNCTION].key["parts"][0]["ask"]["cases"])
    source = f"""{right[FUNCTION]}
calls, true = [], felt_at_motor
{SIGNATURE}    calls.append(J)
    if len(calls) > {practice}:
        print("unseen" + "!", J)
        raise ValueError("unseen" + "!")
    return true(J, b, k, e0, n, c0)"""
    run = runner.run(worked({FUNCTION: source, "02-fan": right["02-fan"] + "\nprint(len(calls))"}))
    assert (lost(run), run.verdicts[FUNCTION].mistake) == ([FUNCTION], "fails on unseen inputs")
    assert "unseen!" not in repr(run)
    if sys.platform == "linux":
        assert printed(run, "02-fan") == f"{practice}\n"


def test_the_worker_gets_pictures_but_no_key_test_or_nbgrader(either, worked):
    source = """import os, sys
print(sorted(name for name in os.listdir() if not name.startswith(".")))
print({"nbgrader", "nbformat", "ipywidgets"} & set(sys.modules), "che" + "ck(" in "".join(_ih))"""
    run = either.run(worked({HOIST: source}))
    assert printed(run, HOIST) == "['hoist.svg', 'reflection.svg', 'turntable.svg']\nset() False\n"


@pytest.mark.parametrize("answer", ["one = 1  # as for half_way\n", "one = len([half_way])\n"])
def test_a_lesson_cell_that_fails_needs_review_if_it_costs_a_point(runner, worked, right, answer):
    notebook = worked({HOIST: answer + right[HOIST].replace("tau_lift = (", "tau_lift = one * (")})
    run = runner.run(add(notebook, "02-inertia-effort", "del inertia_law"))
    assert lost(run) == in_doubt(run) == ([HOIST] if "len" in answer else [])
    assert "02-inertia-effort stopped with NameError" in run.notes[0]


def test_a_set_up_that_fails_gives_no_score(runner, worked):
    with pytest.raises(Ungradable, match="02-setup.*no_such_module"):
        runner.run(worked({"02-setup": "import no_such_module"}))


def test_a_worker_that_cannot_start_gives_no_score(either, worked, monkeypatch):
    monkeypatch.setattr(sandbox, "_WORKER", [sys.executable, "-m", "no_such_module"])
    with pytest.raises(Ungradable, match="no_such_module"):
        either.run(worked())


def test_running_out_of_time_needs_review(lesson, worked):
    notebook = worked({HOIST: "import time; time.sleep(60)"})
    run = Runner(lesson, Limits(cell_seconds=6, total_seconds=6)).run(notebook)
    assert lost(run) == [HOIST, "02-offset", FUNCTION, "02-fan"] and "6 s in all" in run.doubts[0]


def test_a_cell_stopped_by_the_clock_alone_needs_review(lesson, worked, monkeypatch):
    """As on a machine so busy that the cell has had only a little of its time."""
    # The worker's start is held to the same share of its time, and must not be what runs out.
    monkeypatch.setattr("cogwork.course.grading.run.runner._START_SECONDS", 100_000)
    run = Runner(lesson, replace(TIGHT, cell_seconds=1000, patience=0.01)).run
    assert "busy machine" in run(worked({HOIST: LOOP})).causes[HOIST]


@pytest.mark.parametrize("cell", ["02-setup", FUNCTION])
def test_a_deadline_keeps_the_points_earned_before_it(lesson, worked, monkeypatch, cell):
    runner, send = Runner(lesson, Limits(cell_seconds=1000)), Replay.run

    def run_out_in_the_loop(worker, request):
        if request["source"] == LOOP:
            runner.deadline = time.monotonic() + 0.2
        return send(worker, request)

    monkeypatch.setattr(Replay, "run", run_out_in_the_loop)
    run = runner.run(worked({cell: LOOP}))
    assert "time for grading ran out" in run.doubts[0]
    assert lost(run) == ([FUNCTION, "02-fan"] if cell == FUNCTION else list(run.verdicts))


def detach(tag):
    """A cell that leaves an orphan in a session of its own."""
    sleeper = [sys.executable, "-c", "import time; time.sleep(300)", tag]
    start = f"import subprocess; subprocess.Popen({sleeper!r}, start_new_session=True)"
    return (
        f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {start!r}], check=True)\n"
    )


def alive(tag):
    return any(tag in (p.info["cmdline"] or ()) for p in psutil.process_iter(["cmdline"]))


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    pytest.fail("It never happened.")


@pytest.mark.parametrize("ending", ["", "import os; os._exit(0)"])
def test_no_process_is_left(either, worked, ending):
    tag = uuid.uuid4().hex
    threads = threading.active_count()
    run = either.run(add(worked(), HOIST, detach(tag) + ending))
    assert "stopped with" not in repr(run)
    assert not alive(tag)
    assert threading.active_count() == threads


@pytest.mark.parametrize("make", [Runner, plain_runner])
def test_stop_ends_every_run_without_a_grade(make, lesson, worked):
    runner, tags = make(lesson, Limits()), [uuid.uuid4().hex for _ in range(2)]
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(runner.run, worked({HOIST: detach(tag) + LOOP})) for tag in tags]
        wait_until(lambda: all(map(alive, tags)))
        runner.stop()
    assert [type(run.exception()) for run in runs] == [CancelledError] * 2
    assert not any(map(alive, tags))


@pytest.mark.parametrize("prelude", ["", "import shutil; shutil.which = lambda *a, **k: None"])
def test_no_process_outlives_a_killed_grader(prelude, worked, write, tmp_path):
    tag = uuid.uuid4().hex
    path = write(tmp_path / "work.ipynb", worked({HOIST: detach(tag) + LOOP}))
    script = f"""{prelude}
from cogwork.course.cli import main
main(["check", {str(path)!r}])"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=COURSE.root) as grader:
        try:
            wait_until(lambda: alive(tag))
            family = psutil.Process(grader.pid).children(recursive=True)
        finally:
            grader.kill()
    wait_until(lambda: not any(map(is_alive, family)))
    assert not alive(tag)


def test_a_slip_that_nobody_listed_is_placed_and_costs_nothing_more(runner, worked, monkeypatch):
    monkeypatch.setattr("cogwork.checks.judging.search.SECONDS", 60)
    run = runner.run(worked({"02-back-drive": "J_by_hand = 0.53 + 1.2e-4 * 80**2"}))
    verdict = run.verdicts["02-back-drive"]
    assert verdict.mistake == "wrong number" and "at `0.53`" in verdict.message
    assert lost(run) == ["02-back-drive"] and not in_doubt(run)
