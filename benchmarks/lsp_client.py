"""A small blocking LSP client for a real server process. The tests use it too.

It works out positions for itself, so that it shares no mistake with the server.
"""

import json
import queue
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

Json = dict[str, Any]

PROGRAM = (sys.executable, "-m", "virgola")
SERVE = (*PROGRAM, "serve", "--no-cache")
_PATIENCE_SECONDS = 600
_FULL_SYNC = 1
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Client:
    def __init__(
        self,
        root: Path,
        pull: bool = True,
        encoding: str = "utf-16",
        capabilities: Json | None = None,
        environment: Mapping[str, str] | None = None,
        command: Sequence[str] = SERVE,
        options: object = None,
    ) -> None:
        self.root, self._encoding = root, encoding
        self.texts: dict[str, str] = {}
        self.versions: dict[str, int] = {}
        self.received: list[Json] = []
        self.settings: object = None
        self.choice: str | None = None
        """The button that it presses when the server asks a question."""
        self._inbox: queue.Queue[Json | None] = queue.Queue()
        self._requests = 0
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment)
        threading.Thread(target=self._listen, args=[self.process.stdout], daemon=True).start()
        offered = {
            "general": {"positionEncodings": [encoding]},
            "textDocument": {"diagnostic": {}} if pull else {},
            **(capabilities or {}),
        }
        start: Json = {"processId": None, "rootUri": root.as_uri(), "capabilities": offered}
        start |= {"initializationOptions": options} if options else {}
        self.capabilities = self.request("initialize", start)["capabilities"]
        self.notify("initialized", {})

    def _listen(self, output: IO[bytes]) -> None:
        with output:
            while header := output.readline():
                while output.readline().strip():
                    pass
                self._inbox.put(json.loads(output.read(int(header.split(b":")[1]))))
        self._inbox.put(None)

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def notify(self, method: str, params: object) -> None:
        self._send(method=method, params=params)

    def wait_for(self, wanted: Callable[[Json], bool], since: int = 0) -> Json:
        """The first such message from index `since` of `received` on. Requests are answered."""
        found = next(filter(wanted, self.received[since:]), None)
        while found is None:
            message = self._receive(_PATIENCE_SECONDS)
            found = message if wanted(message) else None
        return found

    def _receive(self, seconds: float) -> Json:
        if (message := self._inbox.get(timeout=seconds)) is None:
            raise ConnectionError("the server has exited")
        self.received.append(message)
        if "method" in message and "id" in message:
            results = {
                "workspace/configuration": [self.settings],
                "workspace/applyEdit": {"applied": True},
                "window/showMessageRequest": self.choice and {"title": self.choice},
            }
            self._send(id=message["id"], result=results.get(message["method"]))
        return message

    def pause(self, seconds: float) -> None:
        """Wait until the server has been silent for so long."""
        with suppress(queue.Empty):
            while self._receive(seconds):
                pass

    def megabytes(self) -> float:
        """The resident memory of the server, and of any process that it has started."""
        server = psutil.Process(self.process.pid)
        return sum(p.memory_info().rss for p in (server, *server.children(recursive=True))) / 1e6

    def ask(self, method: str, params: object) -> Callable[[], Any]:
        """Send a request. Calling what this returns waits for the result."""
        self._requests += 1
        number, since = self._requests, len(self.received)
        self._send(id=number, method=method, params=params)

        def result() -> Any:
            reply = self.wait_for(lambda m: m.get("id") == number and "method" not in m, since)
            if "error" in reply:
                raise RuntimeError(reply["error"])
            return reply["result"]

        return result

    def request(self, method: str, params: object) -> Any:
        return self.ask(method, params)()

    def sent(self, method: str) -> list[Json]:
        """The parameters of each such message that the server has sent."""
        return [
            message.get("params", {})
            for message in self.received
            if message.get("method") == method
        ]

    def close(self) -> int:
        self.request("shutdown", None)
        self.notify("exit", None)
        with self.process:
            return self.process.wait(_PATIENCE_SECONDS)

    def position(self, uri: str, offset: int) -> Json:
        codec, size = _UNITS[self._encoding]
        lines = re.split(r"\r\n|\r|\n", self.texts[uri][:offset])
        return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec)) // size}

    def offset(self, uri: str, position: Json) -> int:
        codec, size = _UNITS[self._encoding]
        text = self.texts[uri]
        start = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))][position["line"]]
        return start + len(text[start:].encode(codec)[: position["character"] * size].decode(codec))

    def covered(self, uri: str, item: Json) -> str:
        start, end = (self.offset(uri, item["range"][side]) for side in ("start", "end"))
        return self.texts[uri][start:end]

    def open(self, name: str, text: str, language: str = "") -> str:
        uri = (self.root / name).as_uri()
        self.texts[uri], self.versions[uri] = text, 1
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return uri

    def edit(self, uri: str, start: int, end: int, text: str) -> None:
        place = {"start": self.position(uri, start), "end": self.position(uri, end)}
        self.texts[uri] = self.texts[uri][:start] + text + self.texts[uri][end:]
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        whole = self.capabilities.get("textDocumentSync") == _FULL_SYNC
        changes = [{"text": self.texts[uri]} if whole else {"range": place, "text": text}]
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})

    def pull(self, uri: str) -> list[Json]:
        return list(
            self.request("textDocument/diagnostic", {"textDocument": {"uri": uri}})["items"]
        )

    def pushed(self, uri: str, since: int = 0) -> list[Json]:
        def is_current(message: Json) -> bool:
            params = message.get("params") or {}
            return "diagnostics" in params and (params["uri"], params.get("version")) == (
                uri,
                self.versions[uri],
            )

        return list(self.wait_for(is_current, since)["params"]["diagnostics"])

    def actions(self, uri: str, diagnostics: Sequence[Json] = (), **context: object) -> list[Json]:
        start = self.position(uri, 0)
        place = diagnostics[0]["range"] if diagnostics else {"start": start, "end": start}
        params = {
            "textDocument": {"uri": uri},
            "range": place,
            "context": {"diagnostics": diagnostics, **context},
        }
        return list(self.request("textDocument/codeAction", params))

    def take(self, uri: str, action: Json) -> None:
        if "command" in action:
            self.request(
                "workspace/executeCommand",
                {k: action["command"][k] for k in ("command", "arguments")},
            )
            return
        for edit in reversed(self.edits(uri, action)):
            self.edit(uri, *edit)

    def edits(self, uri: str, action: Json) -> list[tuple[int, int, str]]:
        change = action["edit"]
        found = (
            change["changes"][uri]
            if change.get("changes")
            else change["documentChanges"][0]["edits"]
        )
        return [
            (
                self.offset(uri, e["range"]["start"]),
                self.offset(uri, e["range"]["end"]),
                e["newText"],
            )
            for e in found
        ]
