"""A week of lesson 02 on a real JupyterHub, on loopback, with two students and their servers."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from urllib.parse import quote

import pytest
from bs4 import BeautifulSoup

from cogwork.course.layout import Course

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="JupyterHub does not run there"),
]

LESSON = "02_reflection"
NOTEBOOK = f"{LESSON}/{LESSON}.ipynb"
CLOSING_CALLS = ("tally(", "= another_problem(")
PATIENCE = 120  # seconds, for a busy machine


class Hub:
    """The hub's REST API, and through it each user's own server."""

    def __init__(self, session, port):
        self.session, self.host = session, f"127.0.0.1:{port}"

    def call(self, method, path, **more):
        response = self.session.request(
            method, f"http://{self.host}{path}", timeout=PATIENCE, **more
        )
        response.raise_for_status()
        return response

    def of(self, user, method, path, **more):
        return self.call(method, f"/user/{quote(user, safe='@')}/{path}", **more)

    def press(self, user, button):
        """What a button of the Assignment List panel asks of the user's server."""
        form = {"course_id": "cogwork", "assignment_id": LESSON}
        answer = self.of(user, "POST", f"assignments/{button}", data=form).json()
        assert answer["success"], answer

    def run(self, websocket, user, kernel, sources):
        """Run cells in a kernel beside the user's notebook, and return what each one showed."""
        wanted = {"path": NOTEBOOK, "type": "notebook", "kernel": {"name": kernel}}
        started = self.of(user, "POST", "api/sessions", json=wanted).json()["kernel"]["id"]
        address = f"ws://{self.host}/user/{user}/api/kernels/{started}/channels"
        header = [f"Authorization: {self.session.headers['Authorization']}"]
        link = websocket.create_connection(address, PATIENCE, header=header, http_no_proxy=["*"])
        with closing(link):
            return [_execute(link, source) for source in sources]


def _execute(link, source):
    header = {"msg_id": secrets.token_hex(), "msg_type": "execute_request", "version": "5.3"}
    content = {"code": source, "silent": False, "stop_on_error": False}
    empty = {"parent_header": {}, "metadata": {}}
    link.send(json.dumps({"header": header, "content": content, "channel": "shell", **empty}))
    shown = ""
    while True:
        message = json.loads(link.recv())
        if message["parent_header"].get("msg_id") == header["msg_id"]:
            content = message["content"]
            if content.get("execution_state") == "idle":
                return shown
            if message["channel"] == "iopub":
                shown += content.get("text") or content.get("data", {}).get("text/plain", "")
                shown += f"ERROR {content['ename']}" if "ename" in content else ""


def _free_ports(count):
    with ExitStack() as held:
        servers = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


def _wait_for(ready, process, log):
    deadline = time.monotonic() + PATIENCE
    while True:
        with suppress(OSError):
            if ready():
                return
        assert process.poll() is None and time.monotonic() < deadline, log.read_text()
        time.sleep(0.3)


@pytest.fixture
def hub(tmp_path, exchange, program, optional_module):
    optional_module("jupyterhub")
    (public, proxy, private), token = _free_ports(3), secrets.token_hex()
    # Every server runs as one system user, whom nbgrader would take for the only student.
    with (tmp_path / "jupyter/nbgrader_config.py").open("a") as settings:
        settings.write(
            "import os\nc.CourseDirectory.student_id = os.getenv('JUPYTERHUB_USER', '*')"
        )
    scopes = ["admin:users", "admin:servers", "access:servers"]
    config = {
        "JupyterHub": {
            "bind_url": f"http://127.0.0.1:{public}",
            "hub_bind_url": f"http://127.0.0.1:{private}",
            "authenticator_class": "dummy",
            "spawner_class": "simple",
            "services": [{"name": "test", "api_token": token}],
            "load_roles": [{"name": "test", "scopes": scopes, "services": ["test"]}],
            "tornado_settings": {"slow_spawn_timeout": 0},
        },
        "DummyAuthenticator": {"allow_all": True, "password": secrets.token_hex()},
        "ConfigurableHTTPProxy": {
            "command": [program("configurable-http-proxy")],
            "api_url": f"http://127.0.0.1:{proxy}",
        },
        "SimpleLocalProcessSpawner": {"home_dir_template": f"{tmp_path}/home/{{username}}"},
        "Spawner": {
            "cmd": [sys.executable, "-m", "jupyterhub.singleuser"],
            "args": ["--allow-root"],
            "ip": "127.0.0.1",
            "env_keep": ["PATH", "PYTHONPATH", "LANG", "JUPYTER_CONFIG_PATH"],
            "http_timeout": PATIENCE,
        },
    }
    (tmp_path / "hub.json").write_text(json.dumps(config))
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        # Where Debian's proxy has its modules, which a Node.js from elsewhere does not look in.
        "NODE_PATH": os.environ.get("NODE_PATH", "/usr/share/nodejs"),
    }
    log = tmp_path / "hub.log"
    with log.open("wb") as output:
        command = [sys.executable, "-m", "jupyterhub", "-f", "hub.json"]
        process = subprocess.Popen(
            command, cwd=tmp_path, env=environment, stdout=output, stderr=output
        )
    try:
        with optional_module("requests").Session() as session:
            session.trust_env, session.headers["Authorization"] = False, f"token {token}"
            running = Hub(session, public)
            running.wait_for = lambda ready: _wait_for(ready, process, log)
            running.wait_for(lambda: running.call("GET", "/hub/api/users"))
            yield running
    finally:
        process.terminate()  # It stops its proxy and its users' servers.
        process.wait(PATIENCE)


def test_a_week_on_a_hub(hub, tmp_path, repository, monkeypatch, cogwork, optional_module):
    ada, bo = users = "ada.l@uni.edu", "bo"
    for user in users:
        hub.call("POST", f"/hub/api/users/{user}")
        hub.call("POST", f"/hub/api/users/{user}/server")
    course = Course(tmp_path / "course")
    for folder in ("solutions", "lessons"):
        shutil.copytree(repository / folder / LESSON, course.root / folder / LESSON)
    shutil.copy(repository / "nbgrader_config.py", course.config)
    monkeypatch.chdir(course.root)
    assert cogwork("hub", "release", "2", "--for-credit").code == 0
    for user in users:
        hub.wait_for(lambda user=user: hub.call("GET", f"/hub/api/users/{user}").json()["server"])
        hub.press(user, "fetch")
    assert not list((tmp_path / "home").rglob("practice.key"))
    assert b"<svg" in hub.of(bo, "GET", f"files/{LESSON}/reflection.svg").content

    # Ada answers the first exercise as the master does. Bo answers nothing.
    saved = hub.of(ada, "GET", f"api/contents/{NOTEBOOK}").json()["content"]
    cells = saved["cells"]
    marks = [cell["metadata"].get("nbgrader", {}) for cell in cells]
    first = next(place for place, mark in enumerate(marks) if mark.get("solution"))
    master = {cell["id"]: cell for cell in json.loads(course.master(LESSON).read_bytes())["cells"]}
    cells[first]["source"] = "".join(master[cells[first]["id"]]["source"])
    hub.of(ada, "PUT", f"api/contents/{NOTEBOOK}", json={"type": "notebook", "content": saved})
    code = [cell["source"] for cell in cells[: first + 2] if cell["cell_type"] == "code"]
    code += [next(c["source"] for c in cells if call in c["source"]) for call in CLOSING_CALLS]
    code += ["!python -m cogwork check", f"!cd .. && nbgrader submit {LESSON} --course cogwork"]
    kernel = saved["metadata"]["kernelspec"]["name"]
    shown = hub.run(optional_module("websocket"), ada, kernel, code)
    *_, verdict, tally, problem, checked, submitted = shown
    assert "ERROR" not in "".join(shown), shown
    assert "Well formed" in verdict and "2.1" in tally and "`" in problem
    assert "1 formed" in checked and f"Submitted as: cogwork {LESSON}" in submitted
    hub.press(bo, "submit")

    assert "2 students handed in" in cogwork("hub", "collect", "2").text
    assert cogwork("grade", "2", "submitted").code in (0, 1)
    assert "to 2 students" in cogwork("hub", "feedback", "2").text
    total = sum(mark.get("points", 0) for mark in marks)
    for user, points in ((ada, marks[first + 1]["points"]), (bo, 0)):
        hub.press(user, "fetch_feedback")
        (page,) = (tmp_path / "home" / user / LESSON).glob(f"feedback/*/{LESSON}.html")
        path = quote(page.relative_to(tmp_path / "home" / user).as_posix())
        text = BeautifulSoup(hub.of(user, "GET", f"files/{path}").content, "html.parser").text
        assert user in text and f"{points:g} of {total:g}" in text and "unseen=" not in text
