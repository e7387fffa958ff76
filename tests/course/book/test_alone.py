"""The book's downloads, and what its set-up cell does on hosts that are not ready for it."""

import base64
import json
import lzma
import os
import re
import subprocess
import sys
import zlib
from io import BytesIO
from zipfile import ZipFile

import nbformat
import pytest
from markdown_it import MarkdownIt
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from cogwork.course.book.alone import notebook_file, unpacking
from cogwork.course.book.alone.text import standing_alone
from cogwork.course.errors import CourseError
from cogwork.course.layout import Course

pytestmark = pytest.mark.slow  # They need the book's tools.

CREDIT, PRACTICE = "02_reflection", "15_other_languages"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="30" height="15"><rect width="30" height="15" '
SVG += 'fill="#0072B2"/></svg>'


@pytest.fixture(scope="module")
def site(publish):
    return publish([CREDIT, PRACTICE], form_only=[CREDIT])


def alone(site, name):
    return nbformat.read(site / "lessons" / name / f"{name}.ipynb", 4)


def parcel_of(notebook):
    packed = re.search(r'"cogwork-format-1:(.*)"', notebook.cells[0].source)[1]
    return json.loads(lzma.decompress(base64.urlsafe_b64decode(packed)))


def test_no_download_has_the_answers_of_a_lesson_for_credit(site, repository):
    for archive in (site / "cogwork.zip", site / "lessons" / CREDIT / f"{CREDIT}.zip"):
        with ZipFile(archive) as held:
            keys = [n for n in held.namelist() if n.endswith(".key") and CREDIT in n]
            assert keys == [f"lessons/{CREDIT}/form.key"]
            assert b"another_problem" not in held.read(f"lessons/{CREDIT}/{CREDIT}.ipynb")
    parcel = parcel_of(alone(site, CREDIT))
    assert ([*parcel["keys"]], parcel["data"]) == (["form.key"], {})
    assert '"mistakes"' not in parcel["keys"]["form.key"]
    parts = {path.split("/")[1] for path in parcel["library"]}
    assert parts == {"__init__.py", "checks", "drives", "figures", "robots"}
    key = (repository / "lessons" / PRACTICE / "practice.key").read_bytes()
    packed = parcel_of(alone(site, PRACTICE))["keys"]["practice.key"]
    assert packed.encode() == zlib.decompress(base64.b64decode(key))
    assert "lessons/15_other_languages/practice.key" in ZipFile(site / "cogwork.zip").namelist()


def test_an_unknown_lesson_or_address_is_refused(publish):
    with pytest.raises(CourseError, match="no lesson"):
        publish([CREDIT], form_only=["02_reflexion"])
    for address in ("example.org/book", "https://", "https://example.org/?page=1", "file:///book"):
        with pytest.raises(CourseError, match="not the address"):
            publish([CREDIT], address=address)


@pytest.mark.parametrize("name", [CREDIT, PRACTICE])
def test_a_notebook_has_its_pictures_and_one_short_folded_cell_more(site, repository, name):
    notebook = alone(site, name)
    nbformat.validate(notebook)
    first, *cells = notebook.cells
    assert first.metadata.jupyter.source_hidden and first.metadata.cellView == "form"
    assert first.source.count("\n") < 20
    assert (site / "lessons" / name / f"{name}.ipynb").stat().st_size < 10**6
    released = {c.id: c for c in nbformat.read(Course(repository).released(name), 4).cells}
    for cell in cells:
        if cell.cell_type == "code":
            assert cell.source == released[cell.id].source
            continue
        page = MarkdownIt().render(cell.source)  # as strict about data URIs as VS Code is
        pictures = re.findall(r'<img src="data:image/png;base64,([^"]*)" alt="[^"]', page)
        assert len(pictures) == released[cell.id].source.count("![")
        assert all(Image.open(BytesIO(base64.b64decode(one))).width > 700 for one in pictures)
        assert "../" not in page


def test_a_lesson_asks_only_for_what_it_imports(site):
    needs = {name: parcel_of(alone(site, name))["needs"] for name in (CREDIT, PRACTICE)}
    assert set(needs[CREDIT]) >= {"numpy", "sympy", "scipy", "matplotlib", "PIL", "ipywidgets"}
    assert needs[PRACTICE]["control"].startswith("control>=")
    assert not {"control", "pint", "cogwork", "IPython", "numba"} & set(needs[CREDIT])


@pytest.fixture
def gears(tmp_path, optional_module):
    """A course whose one lesson has a picture."""
    optional_module("resvg_py")
    (folder := tmp_path / "lessons" / "01_gears").mkdir(parents=True)
    (folder / "a gear.svg").write_text(SVG, "utf-16")
    (folder / "broken.svg").write_text(SVG[:-9])
    return Course(tmp_path)


@pytest.mark.parametrize(
    ("text", "plain", "published"),
    [
        ("[it](../02_b/02_b.ipynb#Why)", "it", "[it](https://x.test/c/lessons/02_b/02_b.html)"),
        ("[a [b]](../../docs/a.md)", "a [b]", "[a [b]](https://x.test/c/docs/a.html)"),
        ("[not in the book](../03_c/03_c.ipynb)", "not in the book", "not in the book"),
        *[(same,) * 3 for same in ("[a](teeth.csv)", "[a](https://y.test/)", "`f[0](x)`")],
    ],
)
def test_a_link_leads_to_the_book_or_becomes_text(gears, text, plain, published):
    cell = new_markdown_cell(text)
    assert standing_alone(cell, gears, "01_gears", ["02_b"], "") == plain
    for address in ("https://x.test/c", "https://x.test/c/", "https://x.test/c/index.html"):
        assert standing_alone(cell, gears, "01_gears", ["02_b"], address) == published


@pytest.mark.parametrize(
    "text", ['![a](a%20gear.svg "A gear")', '<img alt="a" src="a gear.svg">', "![a](attachment:b)"]
)
def test_a_picture_becomes_a_png_however_it_is_given(gears, text):
    attached = {"b": {"image/svg+xml": base64.b64encode(SVG.encode()).decode()}}
    source = standing_alone(
        new_markdown_cell(text, attachments=attached), gears, "01_gears", [], ""
    )
    data = re.search(r"data:image/png;base64,([\w+/=]+)", source)[1]
    image = Image.open(BytesIO(base64.b64decode(data))).convert("RGB")
    assert (image.size, image.getpixel((20, 10))) == ((40, 20), (0x00, 0x72, 0xB2))


def test_a_picture_that_cannot_be_drawn_is_named(gears):
    with pytest.raises(CourseError, match="01_gears/broken.svg cannot be drawn"):
        standing_alone(new_markdown_cell("![a](broken.svg)"), gears, "01_gears", [], "")


def test_a_picture_that_the_code_opens_is_data(gears):
    notebook = nbformat.writes(new_notebook(cells=[new_code_cell("open('b.png')")])).encode()
    files = {"01_gears.ipynb": notebook, "a.png": b"\x89a", "b.png": b"\x89\xff", ".key-sent": b""}
    made = nbformat.reads(notebook_file(gears, "01_gears", files, [], "").decode(), 4)
    assert parcel_of(made)["data"] == {"b.png": "\x89\xff"}


def test_the_cell_brings_its_own_library_and_key_and_leaves_nothing(site, tmp_path):
    (tmp_path / "cogwork").mkdir()
    (tmp_path / "form.key").write_text("an old key")
    (temporary := tmp_path / "temporary").mkdir()
    set_up = alone(site, CREDIT).cells[0].source
    then = "from cogwork import checks\nprint(checks.__file__, [*filter(str.isalpha, dir())])\n"
    then += "J_by_hand = 7.0\nchecks.check('02-back-drive')"
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-"],
        input="\n".join([set_up, set_up, then]),
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(temporary)},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stdout.startswith("The lesson is set up.\n" * 2 + str(temporary)), done.stderr
    assert "['checks']" in done.stdout and "Well formed" in done.stdout
    assert {path.name for path in tmp_path.rglob("*")} == {"cogwork", "form.key", "temporary"}


@pytest.fixture
def set_up(tmp_path, monkeypatch, capsys):
    """Set up a lesson of these files and needs in an empty folder. Returns what was printed."""
    monkeypatch.chdir(tmp_path)

    def run(data=(), needs=()):
        parcel = {"library": {}, "keys": {}, "data": dict(data), "needs": dict(needs)}
        unpacking.set_up(parcel, {})
        return capsys.readouterr().out

    return run


def test_a_students_file_is_kept_and_a_lost_one_comes_back(set_up, tmp_path):
    data = {"mine.csv": "1\n", "windows.csv": "2\n", "more/lost.csv": "3\xff"}
    (tmp_path / "mine.csv").write_text("mine")
    (tmp_path / "windows.csv").write_bytes(b"2\r\n")
    for _ in range(2):
        assert re.findall(r"Your own (\S+) is kept", set_up(data)) == ["mine.csv"]
    held = [(tmp_path / name).read_bytes() for name in data]
    assert held == [b"mine", b"2\r\n", b"3\xff"]


def test_a_read_only_folder_stops_only_a_lesson_with_data(set_up, monkeypatch):
    def refuse(*_, **__):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(unpacking.Path, "open", refuse)
    assert set_up() == "The lesson is set up.\n"
    with pytest.raises(unpacking.NotSetUp, match="arm.urdf.*Read-only.*folder of your own"):
        set_up({"arm.urdf": ""})


def test_an_old_python_is_told_so(set_up, monkeypatch):
    monkeypatch.setattr(unpacking, "OLDEST_PYTHON", (4, 0))
    with pytest.raises(unpacking.NotSetUp, match=r"Python 4\.0 or newer, and this is 3\.\d+\."):
        set_up()


def test_an_old_package_is_named_and_left(set_up):
    assert "is older" not in set_up(needs={"sympy": "sympy==1.9.*"})
    assert "is older" in set_up(needs={"sympy": "sympy==1.100.*"})


def test_a_python_without_pip_is_told_what_it_lacks(set_up, monkeypatch, tmp_path):
    (tmp_path / "gearbox").mkdir()  # which Python would import, as an empty package
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "pip", None)
    with pytest.raises(unpacking.NotSetUp, match="It needs gear-box, and .* has no pip"):
        set_up(needs={"gearbox": "gear-box>=1", "numpy": "numpy>=2"})


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        ("WARNING: Retrying (Retry(total=0)) after connection broken", "Connect to the internet"),
        ("error: externally-managed-environment", "virtual environment of your own"),
    ],
)
def test_pip_may_replace_nothing_and_its_failure_is_explained(set_up, monkeypatch, error, advice):
    def pip(command, **_):
        held = unpacking.Path(command[command.index("--constraint") + 1]).read_text().split()
        assert f"nbformat=={nbformat.__version__}" in held and command[-1] == "gearbox"
        assert {"ipython", "ipykernel", "ipywidgets", "traitlets"} <= {
            line.partition("==")[0] for line in held
        }
        return subprocess.CompletedProcess(command, 1, "", error)

    monkeypatch.setattr(unpacking, "find_spec", lambda name: name == "pip" or None)
    monkeypatch.setattr(unpacking.subprocess, "run", pip)
    with pytest.raises(unpacking.NotSetUp, match=advice) as stop:
        set_up(needs={"gearbox": "gearbox"})
    assert error in stop.value._render_traceback_()[0]
