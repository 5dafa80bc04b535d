"""Have the editor tell of changes to the files that decide what is reported."""

from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from virgola.lsp.convert import SOURCE, Client
from virgola.settings.store import CONFIG, DATA, PYPROJECT, Store


class Watching:
    def __init__(self, server: LanguageServer, client: Client) -> None:
        self._server, self._client = server, client
        self._files: set[Path] = set()

    def _register(self, name: str, patterns: list[lsp.GlobPattern]) -> None:
        if self._client.watches_files:
            watchers = [lsp.FileSystemWatcher(pattern) for pattern in patterns]
            options = lsp.DidChangeWatchedFilesRegistrationOptions(watchers)
            registration = lsp.Registration(name, lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self._server.client_register_capability(lsp.RegistrationParams([registration]))

    def start(self) -> None:
        patterns: list[lsp.GlobPattern] = [f"**/{CONFIG}", f"**/{PYPROJECT}", f"**/{DATA}/*"]
        if self._client.watches_any_folder and Store.of_user().data.is_dir():
            patterns.append(lsp.RelativePattern(Store.of_user().data.as_uri(), "*"))
        self._register(SOURCE, patterns)

    def add(self, file: Path) -> None:
        """For a file that a setting names."""
        if file not in self._files:
            self._files.add(file)
            beside = lsp.RelativePattern(file.parent.as_uri(), file.name)
            pattern = beside if self._client.watches_any_folder else f"**/{file.name}"
            self._register(f"{SOURCE}-{len(self._files)}", [pattern])
