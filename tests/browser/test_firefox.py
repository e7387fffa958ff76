"""Answer in an ordinary Firefox, which is driven by WebDriver BiDi: Playwright needs its own."""

import itertools
import json
import re
import shutil
import subprocess
import time

import pytest

pytestmark = pytest.mark.slow

PATIENCE = 180  # seconds, for a busy machine
CONTROL, SHIFT, ENTER = "\ue009", "\ue008", "\ue007"


class Firefox:
    def __init__(self, socket):
        self.socket, self.numbers, self.requests = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=["network.beforeRequestSent"], contexts=[self.tab])

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv()))["type"] == "event":
            self.requests.append(reply["params"]["request"]["url"])
        assert (reply["id"], reply["type"]) == (number, "success"), reply
        return reply["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def value(self, expression):
        target = {"context": self.tab}
        done = self.send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"].get("value")

    def wait_for(self, expression, shown):
        deadline = time.monotonic() + PATIENCE
        while not (found := self.value(expression)):
            assert time.monotonic() < deadline, self.value(f"{shown}.innerText")
            time.sleep(0.2)
        return found

    def press(self, *chords):
        actions = []
        for chord in chords:
            actions += [{"type": "keyDown", "value": key} for key in chord]
            actions += [{"type": "keyUp", "value": key} for key in reversed(chord)]
        keyboard = {"type": "key", "id": "keyboard", "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[keyboard])

    def answer(self, exercise, source):
        """Type an answer, have it checked, and return the verdict's status."""
        box = f"document.querySelector('[data-exercise=\"{exercise}\"]')"
        self.value(f"{box}.querySelector('textarea, [role=textbox]').focus()")
        self.wait_for("document.activeElement.isContentEditable", box)
        self.press(CONTROL + "a", *source, SHIFT + ENTER)
        return self.wait_for(f"{box}.dataset.status", box)


@pytest.fixture
def firefox(optional_module, program, tmp_path):
    websocket = optional_module("websocket")
    command = [shutil.which("firefox-esr") or program("firefox"), "--headless", "--no-remote"]
    command += ["--profile", tmp_path, "--remote-debugging-port", "0"]
    log = tmp_path / "log"
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as run:
        try:
            deadline = time.monotonic() + PATIENCE
            while not (found := re.search(r"listening on (ws://\S+)\s", log.read_text())):
                assert run.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            socket = websocket.create_connection(
                f"{found[1]}/session", PATIENCE, suppress_origin=True, http_no_proxy=["127.0.0.1"]
            )
            yield Firefox(socket)
            socket.close()
        finally:
            run.terminate()


def test_a_number_and_a_formula_are_checked_and_outlast_a_reload(book_address, firefox):
    lesson = f"{book_address}lessons/00_start_here/00_start_here.html"
    firefox.open(lesson)
    assert firefox.answer("00-energy", "T_ride = 40 * 25**2") == "wrong"
    assert firefox.answer("00-energy", "T_ride = 40 * 25**2 / 3.6**2") == "passed"
    assert firefox.answer("00-power", "P_steady = Fr * v + beta * v**3") == "passed"
    firefox.open(lesson)
    assert firefox.value("document.querySelectorAll('[data-status=passed]').length") == 2
    assert lesson in firefox.requests
    assert [url for url in firefox.requests if not url.startswith((book_address, "data:"))] == []
