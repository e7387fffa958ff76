import shutil

import pytest

from cogwork.course.student import init


@pytest.fixture(params=["wheel", "checkout"])
def packaged(request, small_course, tmp_path, monkeypatch):
    package = small_course.root / "source_lib" / "cogwork"
    (small_course.solutions / "01_gears" / "__pycache__").mkdir()
    (small_course.solutions / "01_gears" / "__pycache__" / "exercises.pyc").touch()
    (small_course.lessons / "01_gears" / "Thumbs.db").touch()
    if request.param == "wheel":
        package = tmp_path / "site-packages" / "cogwork"
        shutil.copytree(small_course.root, package / "_course")
    monkeypatch.setattr(init, "PACKAGE", package)


def files(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_only_an_instructor_gets_the_masters(packaged, cogwork, tmp_path):
    student = {"lessons/01_gears/01_gears.ipynb", "lessons/01_gears/practice.key"}
    assert cogwork("init", tmp_path / "new").code == 0
    assert files(tmp_path / "new") == student
    assert cogwork("init", tmp_path / "new", "--instructor").code == 0
    masters = {"solutions/01_gears/01_gears.ipynb", "nbgrader_config.py"}
    assert files(tmp_path / "new") == student | masters


def test_nothing_is_overwritten(packaged, cogwork, tmp_path):
    cogwork("init", tmp_path / "new", "--instructor")
    paths = [tmp_path / "new" / name for name in files(tmp_path / "new")]
    for path in paths:
        path.write_text("mine")
    assert "Nothing was changed" in cogwork("init", tmp_path / "new", "--instructor").text
    assert [path.read_text() for path in paths] == ["mine"] * 4


def test_an_interrupted_copy_leaves_nothing(small_course, tmp_path, monkeypatch):
    def copy_half(source, target):
        target.write_text("half")
        raise KeyboardInterrupt

    monkeypatch.setattr(shutil, "copyfile", copy_half)
    with pytest.raises(KeyboardInterrupt):
        init.copy_missing(small_course.lessons, tmp_path / "new" / "lessons")
    assert not any((tmp_path / "new").iterdir())
