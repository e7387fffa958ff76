"""Checks as a student meets them: in a real IPython kernel."""

from types import SimpleNamespace

import pytest
from jupyter_client.manager import start_new_kernel

from cogwork.checks import Exercise, Function, Mistake, Number, Written
from cogwork.checks.authoring.compiling import compile_exercises
from cogwork.checks.judging.forms import form_key
from cogwork.checks.keys import FORM_FILE, KEY_FILE, encode, key_bytes

COMPILED = compile_exercises(
    [
        Exercise(
            "02-inertia",
            nudge="Think of energy.",
            Jeq=Number(0.01, mistakes=[Mistake("n for n²", 0.06, "Speed is squared.")]),
        ),
        Exercise(
            "02-reflect",
            nudge="Divide.",
            reflect=Function(lambda J, n: J / n**2, inputs=[(1.0, 3.0)], unseen=[(2.0, 5.0)]),
        ),
        Written("02-why", nudge="Follow the power.", checklist=["Did you say why?"]),
    ]
)
INERTIA = 'from cogwork.checks import check\ncheck("02-inertia")'
REFLECT = 'from cogwork.checks import check\ncheck("02-reflect")'


def start_in(folder):
    """Cells that leave the kernel as if it had just started in `folder`."""
    return f"import os; os.chdir({str(folder)!r})", "%reset -f in", "%reset -f"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    manager, client = start_new_kernel(cwd=tmp_path_factory.mktemp("kernel"))
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def lesson(tmp_path):
    folder = tmp_path / "work" / "02_reflection"
    folder.mkdir(parents=True)
    (folder / KEY_FILE).write_bytes(key_bytes(COMPILED.practice))
    return folder


@pytest.fixture
def run(client, lesson):
    """Run cells in a clean namespace, and return what the last one showed."""

    def run(*cells):
        for cell in cells:
            messages = []
            client.execute_interactive(cell, output_hook=messages.append, timeout=120)
        shown = SimpleNamespace(text="", error=None, verdict=None, stderr="")
        for content in (message["content"] for message in messages):
            shown.text += content.get("data", {}).get("text/plain", "")
            shown.verdict = content.get("metadata", {}).get("cogwork", shown.verdict)
            shown.error = content.get("traceback", shown.error)
            shown.stderr += content["text"] if content.get("name") == "stderr" else ""
        return shown

    run(*start_in(lesson))
    return run


def test_a_wrong_answer_shows_its_hint_and_raises_without_a_traceback(run):
    shown = run("Jeq = 0.36 / 6", INERTIA)
    assert shown.text == "✗ Not yet. Speed is squared."
    assert shown.error == ["02-inertia has not passed yet."]
    assert shown.verdict == {
        "exercise": "02-inertia",
        "status": "wrong",
        "message": "Speed is squared.",
        "mistake": "n for n²",
    }


def test_a_right_answer_passes_whatever_else_the_student_has_named(run):
    shown = run('np = 18; sp = sum = float = check = 1\nJeq = 0.36 / 6**2; s = "\\d"', INERTIA)
    assert (shown.text, shown.error, shown.stderr) == ("✓ Right.", None, "")


@pytest.mark.parametrize(
    ("cells", "mistake"),
    [
        (["Jeq = 0.36 / 6^2"], "^ for **"),
        (["Jeq = 0.36 / (6^2)"], "^ for **"),
        (["Jeq = 0,36 / 36"], "decimal comma"),
        (["Jeq = 0,01"], "decimal comma"),
        (["Jeq = 5", "Jeq = 0,01"], "decimal comma"),
        (["Jeq = 5", "Jeq = 0.01 kg"], "error in cell"),
        (["Jeq = JL / 36"], "error in cell"),
        (["Jeq = print(0.01)"], "None"),
    ],
)
def test_slips_in_the_source(run, cells, mistake):
    verdict = run(*cells, INERTIA).verdict
    assert (verdict["status"], verdict["mistake"]) == ("slip", mistake)


def test_a_mended_slip_is_forgotten(run):
    assert run("Jeq = 6^2", "Jeq = 0.06", INERTIA).verdict["mistake"] == "n for n²"


@pytest.mark.parametrize("cell", ["Jeq = ...", "def helper():\n    Jeq = 1"])
def test_an_untried_exercise_offers_a_nudge(run, cell):
    shown = run(cell, INERTIA)
    assert shown.verdict["status"] == "untried" and shown.error
    assert run(shown.text.split("`")[-2]).text == "Nudge. Think of energy."


@pytest.mark.parametrize("decorator", ["", "import numpy as np\n@np.vectorize\n"])
def test_an_error_in_a_function_shows_the_students_line(run, decorator):
    shown = run(f"{decorator}def reflect(J, n):\n    return J / ratio**2", REFLECT)
    assert "NameError" in shown.text and "`return J / ratio**2`" in shown.text
    assert shown.error == ["02-reflect has not passed yet."]


def test_unseen_cases_are_silent_unless_they_fail(run):
    hidden = f'{REFLECT}\ncheck("02-reflect", unseen="{encode(COMPILED.unseen["02-reflect"])}")'
    assert run("def reflect(J, n): return J / n**2", hidden).text == "✓ Right."
    shown = run("def reflect(J, n): return 1 / 9", hidden)
    assert shown.error and shown.verdict["mistake"] == "fails on unseen inputs"
    (error,) = run('check("02-reflect", unseen="torn")').error
    assert "damaged" in error


def test_a_written_answer_has_a_checklist(run):
    shown = run('from cogwork.checks import check, checklist\nchecklist("02-why")')
    assert "[ ] Did you say why?" in shown.text
    assert "marked by hand" in run('check("02-why")').error[0]


@pytest.mark.parametrize("place", ["..", "../..", "drafts", "../03_couplings"])
def test_a_notebook_moved_nearby_finds_its_key(run, lesson, place):
    (lesson / place).mkdir(exist_ok=True)
    assert run(*start_in(lesson / place), "Jeq = 0.01", INERTIA).error is None


def test_a_notebook_moved_far_away_is_told_where_it_belongs(run, tmp_path):
    (far := tmp_path / "home" / "desktop").mkdir(parents=True)
    (error,) = run(*start_in(far), INERTIA).error
    assert "lesson's folder" in error


@pytest.mark.parametrize("damage", [b"", b"eNqr", b"\xff\xfe", b"<<<<<<< HEAD\n"])
def test_a_damaged_key_says_how_to_restore_it(run, lesson, damage):
    (lesson / KEY_FILE).write_bytes(damage)
    (error,) = run("Jeq = 0.01", INERTIA).error
    assert KEY_FILE in error and "cogwork lab" in error


def test_a_key_saved_by_a_windows_editor_still_works(run, lesson):
    key = lesson / KEY_FILE
    key.write_bytes(b"\xef\xbb\xbf" + key.read_bytes().replace(b"\n", b"\r\n"))
    assert run("Jeq = 0.01", INERTIA).error is None


def test_a_form_key_beside_the_notebook_judges_only_form(run, lesson):
    (lesson / FORM_FILE).write_bytes(key_bytes(form_key(COMPILED.practice)))
    assert run("Jeq = 0.06", INERTIA).verdict["status"] == "wrong"
    (lesson / KEY_FILE).rename(lesson.parent / KEY_FILE)
    right, wrong = run("Jeq = 0.01", INERTIA), run("Jeq = 0.06", INERTIA)
    assert right == wrong and right.error is None
    assert right.verdict["status"] == "formed" and "Well formed; not judged" in right.text
    for answer, status in [("...", "untried"), ("0,01", "slip")]:
        shown = run(f"Jeq = {answer}", INERTIA)
        assert shown.error and shown.verdict["status"] == status


def test_stock_autograde_pays_nothing_for_form(run, lesson):
    (lesson / KEY_FILE).unlink()
    (lesson / FORM_FILE).write_bytes(key_bytes(form_key(COMPILED.practice)))
    shown = run("import os; os.environ['NBGRADER_EXECUTION'] = 'autograde'; Jeq = 1", INERTIA)
    run("del os.environ['NBGRADER_EXECUTION']")
    assert "Cannot grade with form.key" in shown.error[0]
