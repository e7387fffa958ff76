"""The page's Python, driven through python.js, on a host that is plain and at times faulty."""

import json
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cogwork.course.book import supplies

pytestmark = pytest.mark.slow

NUMBER = {"do": "check", "exercise": "00-energy", "source": "T_ride = 40 * (25 / 3.6) ** 2"}
FORMULA = {"do": "check", "exercise": "00-power", "source": "P_steady = Fr * v + beta * v**3"}
START = """async ([script, worker]) => {
    window.WORKER_FILE = worker;
    const { Python } = await import(`data:text/javascript,${encodeURIComponent(script)}`);
    window.progress = [];
    window.python = new Python(new URL(".", location).href, (...told) => progress.push(told));
    window.ask = request => python.ask("00_start_here", { answers: {}, failures: 0, ...request })
        .catch(({ name, message }) => ({ status: name, message }));
}"""


class Host(SimpleHTTPRequestHandler):
    """Knows no type of file but a page's and a script's, and has browsers keep damaged files."""

    def guess_type(self, path):
        return {"js": "text/javascript", "html": "text/html"}.get(path.rpartition(".")[2], "x/y")

    def do_GET(self):
        self.server.asked.append(self.path)
        part, fault = self.server.fault
        if self.path.endswith("/blank.html"):
            self.reply(b"<!doctype html>", "text/html")
        elif not part or part not in self.path:
            with suppress(ConnectionError):
                super().do_GET()
        elif fault == "gone":
            self.send_error(404)
        else:
            self.reply(b"PK, and no more", "x/y", 10**6 if fault == "cut" else None)

    def reply(self, content, kind, length=None):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(length or len(content)))
        self.send_header("Cache-Control", "max-age=600")
        self.end_headers()
        self.wfile.write(content)

    def send_header(self, name, value):
        # With no date, a sound file is not kept, and so each fault is met.
        if name != "Last-Modified":
            super().send_header(name, value)

    def log_message(self, *_):
        pass


@pytest.fixture
def host(book):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=book.parent)) as server:
        server.asked, server.fault = [], ("", "")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def tab(playwright, program, book, host):
    origin, outside = f"http://127.0.0.1:{host.server_port}/", []
    (worker,) = book.glob("_live/worker-*.js")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program("chromium"))
        page = browser.new_page()
        page.on("request", lambda r: r.url.startswith((origin, "data:")) or outside.append(r.url))
        page.goto(f"{origin}{book.name}/blank.html")
        page.evaluate(START, [(supplies.WEB / "python.js").read_text("utf-8"), worker.name])
        yield page
        browser.close()
    assert outside == []


def ask(tab, request):
    return tab.evaluate("request => ask(request)", request)


def test_only_what_is_needed_is_fetched_and_a_loop_can_be_stopped(tab, host):
    def fetched(library):
        return any(f"/_live/{library}" in path for path in host.asked)

    assert not fetched("")
    assert ask(tab, NUMBER)["status"] == "passed"
    assert fetched("numpy") and not fetched("sympy") and not fetched("pint")
    told = tab.evaluate("progress.splice(0)")
    fractions = [fraction for _, fraction in told]
    assert fractions == sorted(fractions) and len(set(fractions)) > 10 and told[-1] == ["", 1]

    loop = NUMBER | {"source": "while True: pass"}
    stopped = tab.evaluate(
        "requests => (setTimeout(() => python.stop(), 500), Promise.all(requests.map(ask)))",
        [loop, NUMBER],
    )
    assert [each["status"] for each in stopped] == ["Stopped", "Stopped"]
    assert ask(tab, FORMULA)["status"] == "passed"
    assert len({part for text, part in tab.evaluate("progress") if "SymPy" in text}) > 5

    # No part that was left out of a library is missed by what a student may call.
    source = """
import doctest, numpy as np, pint, pydoc, sympy as sp, sympy.physics.mechanics, sympy.vector
from numpy import *
from sympy import *
from bs4.dammit import UnicodeDammit
x = sp.Symbol("x")
print(pint.UnitRegistry()("36 km/h").to("m/s").magnitude, sp.solve(sp.sympify("x - 2"), x))
print(sp.lambdify(x, sp.integrate(2 * x))(3), np.linalg.solve([[2.0]], [8.0]), np.fft.fft([1]).real)
np.testing.assert_allclose(np.polynomial.Polynomial([1, 1])(2), 3)
print(np.random.default_rng(0).integers(5, 6), sp.latex(x**2))
"""
    printed = ask(tab, NUMBER | {"source": source})["printed"]
    assert printed.splitlines() == ["10.0 [2]", "9 [4.] [1.]", "5 x^{2}"]

    for source in ["def f(): return f()\nf()", "exit()", "input()", "x = [0] * 10**9"]:
        reply = ask(tab, NUMBER | {"source": source})
        assert reply["status"] not in {"passed", "PythonError"}, reply
    assert ask(tab, NUMBER | {"source": "import os; os._exit(1)"})["status"] == "PythonError"
    assert ask(tab, NUMBER)["status"] == "passed"


def test_a_failed_download_is_explained_and_can_be_tried_again(tab, host):
    for part, fault, advice in [
        ("/worker-", "gone", "reload the page"),
        ("/pyodide-asm-", "cut", "try again"),
        ("/wasm-", "cut", "try again"),
        ("/stdlib-", "gone", "reload the page"),
        ("/numpy-", "short", "try again"),
        ("/lesson.zip", "short", "reload the page"),
        ("/sympy-", "short", "try again"),
    ]:
        host.fault = part, fault
        reply = ask(tab, FORMULA)
        assert reply["status"] == "NotLoaded" and advice in reply["message"], json.dumps(reply)
    # By now the browser has kept three damaged files.
    host.fault = "", ""
    assert ask(tab, FORMULA)["status"] == "passed"
