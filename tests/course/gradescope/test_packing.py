"""`cogwork gradescope`, and what its zip holds."""

import re
import shutil
import zipfile

import pytest

from cogwork.course.cli import main
from cogwork.course.gradescope import packing
from cogwork.course.sets.store import read_set


@pytest.fixture
def cogwork(quiz_course, monkeypatch, capsys):
    monkeypatch.chdir(quiz_course.root)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["gradescope", *map(str, arguments)])
        return stop.value.code, " ".join("".join(capsys.readouterr()).split())

    return run


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_sets_zip_has_the_scripts_and_only_the_secrets_it_needs(cogwork, quiz_course, tmp_path):
    code, said = cogwork("QUIZ", "--zip", tmp_path / "a.zip", "--minutes", 20)
    assert code == 0 and "Autograder Points to 2." in said and "add --hide-until-due" in said
    assert "no e-mail address for 2 students" in said
    files, quiz = contents(tmp_path / "a.zip"), read_set(quiz_course, "quiz")
    own = {name: data.decode() for name, data in files.items() if not name.startswith("cogwork/")}
    assert sorted(own) == [
        *("coursework.json", "requirements.txt", "run_autograder"),
        *("seats/0000.json", "seats/0001.json", "setup.sh", "unfinished.json"),
    ]
    text = "".join(own.values())
    for secret in (
        "0123456789abcdef",
        quiz.salt,
        "A worked step",
        "King",
        "://",
        str(quiz_course.root),
    ):
        assert secret not in text
    assert "KILL 1140 " in own["run_autograder"]
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111 == 0o111
    pins = files["cogwork/constraints.txt"].decode()
    for package in ("uv", *re.findall(r"^\w+$", own["requirements.txt"], re.MULTILINE)):
        assert f"\n{package}==" in pins


def test_a_wheels_masters_stay_out(cogwork, tmp_path, monkeypatch):
    for name in ("__init__.py", "_course/solutions/01_a/exercises.py"):
        (tmp_path / "wheel" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "wheel" / name).touch()
    monkeypatch.setattr(packing, "PACKAGE", tmp_path / "wheel")
    cogwork("quiz", "--zip", tmp_path / "a.zip")
    assert [name for name in contents(tmp_path / "a.zip") if ".py" in name] == [
        "cogwork/__init__.py"
    ]


def test_only_an_earlier_autograder_is_replaced(cogwork, tmp_path):
    target = tmp_path / "a.zip"
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr("ada/work.ipynb", "{}")
    code, said = cogwork("quiz", "--zip", target)
    assert code == 2 and "Choose another name" in said and "ada/work.ipynb" in contents(target)
    target.unlink()
    cogwork("quiz", "--zip", target)
    first = target.read_bytes()
    assert cogwork("quiz", "--zip", target)[0] == 0 and target.read_bytes() == first


@pytest.mark.parametrize(
    ("name", "target", "cause"),
    [
        ("quizz", "a.zip", "The problem sets are: quiz"),
        ("quiz", "lessons/a.zip", "inside lessons/"),
    ],
)
def test_a_slip_writes_nothing(cogwork, quiz_course, name, target, cause):
    code, said = cogwork(name, "--zip", target)
    assert code == 2 and cause in said and not (quiz_course.root / target).exists()


@pytest.mark.slow
def test_a_master_that_fails_its_own_check_is_refused(cogwork, quiz_course, repository):
    name = "00_start_here"
    shutil.copytree(repository / "solutions" / name, quiz_course.solutions / name)
    master = quiz_course.master(name)
    text = master.read_text("utf-8").replace("### BEGIN SOLUTION\\n", "### BEGIN SOLUTION\\n1/0\\n")
    master.write_text(text, "utf-8")
    code, said = cogwork("0", "--zip", "a.zip")
    assert code == 2 and "Nothing was written" in said and "own solution does not pass" in said
