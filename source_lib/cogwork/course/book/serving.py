"""Serve a built book to this computer alone: a browser runs no worker from file://."""

import os
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# A browser keeps answers by address, so the port must be the same from one day to the next.
PORT = 8314


class _Files(SimpleHTTPRequestHandler):
    # Python takes other types from the system, and Windows may call a script plain text.
    extensions_map = {
        ".html": "text/html",
        ".css": "text/css",
        ".js": "text/javascript",
        ".svg": "image/svg+xml",
        ".txt": "text/plain; charset=utf-8",
        ".ipynb": "application/x-ipynb+json",
    }

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # The book may be built again at any time.
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # The reader left the page, or stopped Python.
            super().handle()

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # A page asks for dozens of files at once.
    allow_reuse_address = os.name != "nt"  # There, it would share a port that is in use.


def server(folder: Path, port: int = PORT) -> ThreadingHTTPServer:
    """A server of `folder` on loopback, which is yet to `serve_forever`. Port 0 is any free one."""
    return _Server(("127.0.0.1", port), partial(_Files, directory=str(folder)))
