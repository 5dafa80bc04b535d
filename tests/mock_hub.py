"""A Hugging Face hub on the loopback address, which can stall, cut and lie."""

import hashlib
import os
import re
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from huggingface_hub import constants

from virgola.inference.manifest import Backbone, RemoteFile

_FETCHED = Path(constants.HF_HUB_CACHE)
_REVISION = "0123456789" * 4


def _repository(name):
    return f"models--{name.replace('/', '--')}"


class MockHub(ThreadingHTTPServer):
    """Serves what `add` was given, and the real backbones that this machine has fetched.

    A process with `environment` has a hub cache of its own under `folder`, which starts empty.
    """

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.cache = f"http://127.0.0.1:{self.server_port}", folder / "hub"
        self.variables = {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(folder),
            "HF_HUB_CACHE": str(self.cache),
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
        }
        self.files = {}
        self.requests = []
        """The headers of each request."""
        self.asked = threading.Event()
        self.flowing = threading.Event()
        """While this is clear, each answer stalls after its first byte."""
        self.flowing.set()
        self.cuts = 0
        """So many answers break off half way."""
        self.lies = 0
        """So many answers have the right size and the wrong bytes."""
        self.status = None
        """An error, such as 503, with which to answer everything."""
        self.ranges = True
        """Whether a request for part of a file is honoured."""
        self.token = None
        """If there is one, every model is private."""

    @property
    def environment(self):
        return os.environ | self.variables

    def serve_this_process(self, monkeypatch):
        """A request for any other host fails the test before it is sent."""
        look_up = socket.getaddrinfo

        def loopback_alone(host, *arguments):
            assert host == "127.0.0.1", f"a request was meant for {host}"
            return look_up(host, *arguments)

        monkeypatch.setattr(socket, "getaddrinfo", loopback_alone)
        monkeypatch.setattr(constants, "ENDPOINT", self.url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(self.cache))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(self.cache.parent / "token"))
        for name, value in self.variables.items():
            monkeypatch.setenv(name, value)

    def stall(self):
        self.flowing.clear()

    def resume(self):
        self.flowing.set()

    def add(self, name, files):
        """Publish a backbone, given the content of each of its files."""
        self.files |= {(name, file): content for file, content in files.items()}
        listed = {f: RemoteFile(hashlib.sha256(c).hexdigest(), len(c)) for f, c in files.items()}
        return Backbone(name, _REVISION, listed)

    def lend(self, name):
        """Put a real backbone into the process's cache, so that it needs no download."""
        self.cache.mkdir(parents=True, exist_ok=True)
        (self.cache / _repository(name)).symlink_to(_FETCHED / _repository(name))

    def content(self, name, revision, file):
        real = _FETCHED / _repository(name) / "snapshots" / revision / file
        return real.read_bytes() if real.is_file() else self.files.get((name, file))

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.resume()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.requests.append(self.headers)
        hub.asked.set()
        content = hub.content(*re.fullmatch(r"/(.+)/resolve/(\w+)/(.+)", self.path).groups())
        if hub.status or content is None:
            hub.flowing.wait()
            self.send_error(hub.status or 404)
            return
        if hub.token and self.headers["Authorization"] != f"Bearer {hub.token}":
            self.send_error(401)
            return
        start = int(re.search(r"\d+", self.headers["Range"] or "0")[0]) * hub.ranges
        body = content[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(body))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(content) - 1}/{len(content)}")
        self.end_headers()
        if hub.lies:
            hub.lies, body = hub.lies - 1, body[::-1]
        if hub.cuts:
            hub.cuts, body = hub.cuts - 1, body[: len(body) // 2]
        with suppress(ConnectionError):
            self.wfile.write(body[:1])
            hub.flowing.wait()
            self.wfile.write(body[1:])

    def log_message(self, *_):
        pass
