"""Time the live book in Chromium, on loopback: first verdicts, later ones, and plain reading.

python tests/benchmarks/book.py [ROUNDS]

It builds the book twice, the second time without Node.js. Every visit is a new browser with an
empty cache. A verdict is timed from the moment that the answer is pasted, with no time to type.
"""

import os
import shutil
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from cogwork.course.book import serving

ROOT = Path(__file__).resolve().parents[2]
LESSON = "lessons/00_start_here/00_start_here.html"
# The exercise, a right answer, a wrong one, and the seconds allowed for the first verdict.
ANSWERS = {
    "number": ("00-energy", "T_ride = 40 * (25 / 3.6) ** 2", "T_ride = 40 * 25**2", 5),
    "formula": ("00-power", "P_steady = Fr * v + beta * v**3", "P_steady = Fr + beta * v**2", 12),
}
READ = """async () => {
    await window.MathJax?.startup?.promise;
    return performance.now() / 1000;
}"""


def build(out, **variables):
    command = [sys.executable, "-m", "cogwork", "book", "--out", out]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | variables, capture_output=True)
    if done.returncode or (out / "_live").exists() != (out.name == "live"):
        sys.exit(done.stderr.decode(errors="replace"))


@contextmanager
def visit(driver, address):
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    tab = browser.new_page()
    tab.set_default_timeout(120_000)
    tab.goto(address)
    yield tab
    browser.close()


def seconds_to_verdict(tab, exercise, source, status):
    box = f"[data-exercise='{exercise}']"
    began = time.perf_counter()
    tab.locator(box).get_by_role("textbox").fill(source)
    tab.locator(box).get_by_role("button", name="Check").click()
    tab.wait_for_function(f'document.querySelector("{box}").dataset.status == "{status}"')
    return time.perf_counter() - began


def measure(address, rounds):
    seconds = defaultdict(list)
    with sync_playwright() as driver:
        for _ in range(rounds):
            for edition in ["plain", "live"]:
                with visit(driver, f"{address}/{edition}/{LESSON}") as tab:
                    seconds[f"reading the {edition} page"].append(tab.evaluate(READ))
            for kind, (exercise, right, wrong, target) in ANSWERS.items():
                with visit(driver, f"{address}/live/{LESSON}") as tab:
                    tab.evaluate(READ)
                    for title, source, status in [
                        (f"first verdict on a {kind} (target {target} s)", right, "passed"),
                        (f"then a hint on the {kind}", wrong, "wrong"),
                        (f"then the right {kind} again", right, "passed"),
                    ]:
                        seconds[title].append(seconds_to_verdict(tab, exercise, source, status))
    return seconds


def main(rounds=5):
    with TemporaryDirectory() as scratch, serving.server(Path(scratch), port=0) as server:
        build(Path(scratch, "live"))
        build(Path(scratch, "plain"), PATH="")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        seconds = measure(f"http://127.0.0.1:{server.server_port}", rounds)
        server.shutdown()
    for title, times in seconds.items():
        print(f"{title:45}{median(times):6.2f} s  ({min(times):.2f} to {max(times):.2f})")
    ratio = median(seconds["reading the live page"]) / median(seconds["reading the plain page"])
    print(f"{'reading, live over plain':45}{ratio:6.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
