"""The pages that are not lessons: the front page, the docs and the library's reference.

They lie as they do in the repository, so a link that works there works in the book.
"""

import re
import shutil
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from cogwork.course.book import front
from cogwork.course.book.downloads import COURSE_ZIP
from cogwork.course.layout import Course
from cogwork.course.student.init import packaged_course

_PACKAGES = ["drives", "robots", "robots.algorithms", "robots.spatial", "figures", "checks"]
_PART = re.compile(r"^[#|*\s]*(Part [IVX\d]+\b[^|*\n]*)|\]\(lessons/(\w+)/", re.MULTILINE)
_LESSON_LINK = re.compile(r"\[([^][]*)\]\((?:\.\./)*lessons/(\w+)/[^)]*\)")
_OUR_TITLE = "# Cogwork\n"
_BUTTONS = """

<p class="downloads"><a href="lessons/{first}/{first}.html">Start reading</a>
<a download href="{zip}">Download the course</a></p>

"""


def write(
    course: Course,
    titles: Mapping[str, str],
    source: Path,
    live: bool = False,
    form_only: Collection[str] = (),
) -> None:
    """Write the pages into `source`. `titles` has each lesson's title, by its name.

    If `live`, the front page has an exercise to answer, unless its lesson is `form_only`.
    """
    home = _home(course)
    if (home / "docs").is_dir():
        shutil.copytree(home / "docs", source / "docs", copy_function=shutil.copyfile)
    readme = (home / "README.md").read_text("utf-8-sig") if (home / "README.md").is_file() else ""
    for name in re.findall(r"\]\((\w[\w.-]*)\)", readme):  # Such as the licence.
        for path in (home / name, home.with_name("_starter") / name):
            if path.is_file():
                shutil.copyfile(path, source / name)

    grouped = {
        part: {name: titles[name] for name in names}
        for part, names in parts(readme, titles).items()
    }
    contents = {
        part: [f"{titles[name].partition(':')[0]} <lessons/{name}/{name}>" for name in names]
        for part, names in grouped.items()
    }
    docs = [path.relative_to(source).as_posix() for path in sorted(source.glob("docs/**/*.md"))]
    contents["Guides"] = sorted(docs, key=lambda name: (name not in readme, readme.rfind(name)))
    contents["Library reference"] = [_write_reference(name, source) for name in _PACKAGES]

    if readme.strip() and not readme.startswith(_OUR_TITLE):  # An instructor's own front page.
        blocks = readme.split("\n\n")
        blocks.insert(2, _BUTTONS.format(first=next(iter(titles)), zip=COURSE_ZIP))
    else:
        if readme.strip():
            about = "# About Cogwork\n" + readme.removeprefix(_OUR_TITLE)
            (source / "README.md").write_text(_without_lost_lessons(about, titles), "utf-8")
            contents["Guides"].append("README.md")
        blocks = [front.text(course, grouped, readme, source, live, form_only)]
    blocks += [_toctree(caption, entries) for caption, entries in contents.items() if entries]
    (source / "index.md").write_text("\n\n".join(blocks), "utf-8")
    for name in docs:
        text = (source / name).read_text("utf-8-sig")
        (source / name).write_text(_without_lost_lessons(text, titles), "utf-8")


def _without_lost_lessons(text: str, names: Collection[str]) -> str:
    """A link to a lesson that the instructor has taken out becomes plain words."""
    return _LESSON_LINK.sub(lambda link: link[0] if link[2] in names else link[1], text)


def parts(readme: str, names: Iterable[str]) -> dict[str, list[str]]:
    r"""The lessons of each part, as the README lists them. One not listed joins the one before.

    >>> parts("## Part I. Gears\n[a](lessons/01_a/01_a.ipynb)", ["00_start", "01_a", "02_b"])
    {'Lessons': ['00_start'], 'Part I. Gears': ['01_a', '02_b']}
    """
    listed: dict[str, str] = {}
    part = ""
    for heading, lesson in _PART.findall(readme):
        part = heading.strip() or part
        if lesson and part:
            listed.setdefault(lesson, part)
    found: dict[str, list[str]] = {}
    part = "Lessons"
    for name in names:
        part = listed.get(name, part)
        found.setdefault(part, []).append(name)
    return found


def _home(course: Course) -> Path:
    """Where the README and docs/ are. `cogwork init` leaves them in the package."""
    if (course.root / "README.md").exists() or (course.root / "docs").exists():
        return course.root
    packaged = packaged_course()
    has_their_lessons = set(packaged.released_names()) & set(course.master_names())
    return packaged.root if has_their_lessons else course.root


def _toctree(caption: str, entries: list[str]) -> str:
    return "\n".join(["```{toctree}", ":hidden:", f":caption: {caption}", "", *entries, "```"])


def _write_reference(package: str, source: Path) -> str:
    name = f"cogwork.{package}"
    (source / "reference").mkdir(exist_ok=True)
    text = f"{name}\n{'=' * len(name)}\n\n.. automodule:: {name}\n"
    (source / "reference" / f"{package}.rst").write_text(text, "utf-8")
    return f"reference/{package}.rst"
