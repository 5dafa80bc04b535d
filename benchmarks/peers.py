"""The checkers that the benchmarks compare. `scripts/benchmark` installs LTeX+ and Harper."""

import io
import os
import subprocess
import tarfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lsp_client import PROGRAM, SERVE, Client, Json

_HERE = Path(__file__).resolve().parent
_LTEX = _HERE.parent / ".tools/ltex"
_RELEASED_COMMIT = "7b851aa"
_RELEASED = _HERE.parent / f".tools/release-{_RELEASED_COMMIT}"


@dataclass(frozen=True)
class Peer:
    name: str
    command: Sequence[str]
    settings: Mapping[str, Json | None]
    """For each language that it checks, its answer to `workspace/configuration`."""
    environment: Mapping[str, str] = field(default_factory=dict)
    versions: bool = True
    """Whether its complete diagnostics name the document's version."""

    def start(self, root: Path, language: str) -> Client:
        environment = {**os.environ, "VIRGOLA_CONFIG_DIR": str(root), **self.environment}
        client = Client(root, pull=False, environment=environment, command=self.command)
        client.settings = self.settings[language]
        return client

    def diagnostics(self, client: Client, uri: str, since: int) -> list[Json]:
        """The first complete result from index `since` of what the client has received."""
        if self.versions:
            return client.pushed(uri, since)

        def is_result(message: Json) -> bool:
            published = message.get("method") == "textDocument/publishDiagnostics"
            return published and message["params"]["uri"] == uri

        return list(client.wait_for(is_result, since)["params"]["diagnostics"])


_LTEX_CODES = {"en": "en-US", "it": "it", "zh": "zh-CN", "ja": "ja-JP"}
VIRGOLA = Peer("Virgola", SERVE, dict.fromkeys(_LTEX_CODES))
RELEASE = Peer(
    "Last release",
    [*PROGRAM, "serve"],
    VIRGOLA.settings,
    {"PYTHONPATH": str(_RELEASED / "server")},
)
LTEX = Peer(
    "LTeX+",
    [str(_LTEX / "libexec/ltex-ls/bin/ltex-ls-plus")],
    {
        code: {"language": own, "ltex-ls": {"logLevel": "severe"}}
        for code, own in _LTEX_CODES.items()
    },
    {"JAVA_HOME": str(_LTEX / "lib/jvm")},
    versions=False,
)
HARPER = Peer("Harper", ["node", str(_HERE / "harper/server.js")], {"en": None})
PEERS = {"virgola": VIRGOLA, "release": RELEASE, "ltex": LTEX, "harper": HARPER}


def install_release(languages: Sequence[str]) -> Path:
    """Take it from the repository's history, and prepare its models. This returns its folder."""
    if not _RELEASED.exists():
        command = ["git", "-C", str(_HERE.parent), "archive", _RELEASED_COMMIT, "server"]
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command))) as archive:
            archive.extractall(_RELEASED, filter="data")
    environment = {**os.environ, **RELEASE.environment}
    subprocess.check_output([*PROGRAM, "download", *languages], env=environment)
    return _RELEASED
