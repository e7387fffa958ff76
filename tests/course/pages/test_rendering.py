"""Markdown and maths as safe HTML."""

import base64
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given
from hypothesis import strategies as st

from cogwork.course.pages.rendering import code_html, markdown_html, shortened


def read(text, folder=None):
    return BeautifulSoup(markdown_html(text, folder), "html.parser")


def test_markdown_leaves_formulas_alone():
    page = read("$a*b*c$ and\n\n$$\nx_1\n- y_1\n$$\n\n| h |\n|---|\n| $|n|$ |")
    assert [math.text for math in page("math")] == ["a*b*c", "x1−y1", "|n|"]
    assert not page(["em", "li"])
    assert page.td.math


@pytest.mark.parametrize("text", ["`$x$`", "```\n$x$\n```", "    $x$", r"\$x\$"])
def test_dollars_in_code_or_escaped_are_dollars(text):
    assert read(text).text.strip() == "$x$"


def test_prices_are_not_formulas():
    assert read("From $5 to $6.").text.strip() == "From $5 to $6."


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("So\n$$\nx\n- y\n$$\nand $z$", ["x−y", "z"]),
        ("So $$\nx\n$$\nand $$y$$.", ["x", "y"]),
        ("> $$\n> x\n> + y\n> $$", ["x+y"]),
        ("1. So\n   $$\n   x\n   + y\n   $$\n2. $z$", ["x+y", "z"]),
        ("At 90$k$ and $ x $", ["k", "x"]),
        ("So\n\\begin{align}\nx &= y\n\\end{align}", ["x=y"]),
        ("| $|a|$ | b |\n|-|-|\n| $\\|v\\|$ | $c$ |", ["|a|", "‖v‖", "c"]),
        ("| a | b |\n|-|-|\n| $5 | $6 |", []),
    ],
)
def test_formulas_as_they_are_typed_in_jupyter(text, formulas):
    assert [re.sub(r"\(\d\)", "", math.text) for math in read(text)("math")] == formulas


def test_an_attached_picture_is_shown_once():
    text = markdown_html("![a](attachment:a%20b) " * 2, attached={"attachment:a b": "data:,"})
    assert text == '<p><img src="data:," alt="a"> [a]</p>\n'


def test_code_is_coloured():
    page = BeautifulSoup(code_html("if a in '#b':  # c"), "html.parser")
    assert [(span["class"], span.text) for span in page("span")] == [
        (["keyword"], "if"),
        (["keyword"], "in"),
        (["string"], "'#b'"),
        (["comment"], "# c"),
    ]


def test_aligned_equations_are_a_table():
    page = read(r"$$\begin{aligned}a &= b \\ c &= d\end{aligned}$$")
    assert [[cell.text for cell in row("mtd")] for row in page("mtr")] == [["a", "=b"], ["c", "=d"]]


def test_a_spatial_vector_is_bold_in_any_browser():
    assert read(r"$\mathbf v$").text.strip() == "\N{MATHEMATICAL BOLD SMALL V}"


def test_a_sign_is_set_closer_than_a_subtraction():
    assert [sign.get("rspace") for sign in read("$n = -4 - m$")("mo")] == [None, "0", None]


@pytest.mark.parametrize(
    "latex",
    [r"\frac{", "x^1^2", r"\nosuch", r"\def\a{\a\a}\a", "{" * 2000 + "x" + "}" * 2000, "x" * 10001],
    ids=["open", "twice", "unknown", "macro", "deep", "long"],
)
def test_a_formula_that_does_not_convert_shows_its_source(latex):
    assert read(f"${latex}$").select_one("code.latex").text == latex


PIECES = [
    *["<script>x</script>", "<img src=x onerror=y>", "&lt;b&gt;", "&#x3C;b&#x3E;", "<!--", '"'],
    *["[a](javascript:x)", "[a](data:text/html,x)", "<javascript:x>", "![a](x.png)", "[a](", ")"],
    *[r"$\text{<b>x</b>}$", r"$\href{javascript:x}{y}$", r"$\style{color:red}{x}$", r"\text{"],
    *[r'$\color{" onclick="x}y$', r'$\hspace{1em" id="x}$', r"$\unicode{x3C}b$", "$<b>$"],
    *["$", "$$", "}", "`", "```", "\n", "\ue0000\ue001", "&#xE000;7&#xE001;", "%EE%80%800"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
@example("\n\n".join(PIECES))
@example(" ".join(PIECES))
def test_text_never_becomes_markup(text):
    for tag in read(text)(True):
        assert tag.name in ("p", "pre", "code", "span") or tag.name.startswith("m")
        assert not any(name.startswith(("on", "href", "src", "style", "id")) for name in tag.attrs)


def test_only_links_to_the_web_stay():
    page = read(
        '[web](https://example.org "$\\text{"}$") [w](https://example.org) [next](../a.ipynb)'
    )
    assert {link["href"] for link in page("a")} == {"https://example.org"}
    assert "next" in page.text


def test_only_pictures_in_the_lessons_folder_are_inlined(tmp_path):
    (folder := tmp_path / "lesson").mkdir()
    for path in (folder / "a gear.svg", folder / "key.json", tmp_path / "outside.svg"):
        path.write_text("<svg/>")
    page = read('![$n$ "teeth"](a%20gear.svg) ![k](key.json) ![o](../outside.svg)', folder)
    (picture,) = page("img")
    assert picture["src"] == "data:image/svg+xml;base64," + base64.b64encode(b"<svg/>").decode()
    assert picture["alt"] == '$n$ "teeth"'
    assert page.text.split() == ["[k]", "[o]"]


@given(st.lists(st.sampled_from([*PIECES, "#", "'", '"""', " def "])).map("".join))
def test_code_reads_as_it_was_written(source):
    source = f"x{source}x"
    page = BeautifulSoup(code_html(source), "html.parser")
    assert page.text == source
    assert {tag.name for tag in page(True)} <= {"pre", "span"}


def test_many_short_lines_are_cut_too():
    assert shortened("a\nb\nc", 100, lines=2) == "a\nb … [2 more characters]"
