"""A session in this process, with short waits, and a screen that passes every sentence."""

import asyncio
import threading
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from lsprotocol import types as lsp

from virgola.checks.language import Language
from virgola.checks.pipeline import Answer, answers
from virgola.engine.models import State
from virgola.errors import ModelError
from virgola.lsp import actions, explain, syncing
from virgola.lsp.convert import Client, to_diagnostic, to_range
from virgola.lsp.session import Session
from virgola.lsp.unfinished import unfinished_word
from virgola.text.edits import Edit, Span, apply_edits
from virgola.text.findings import Finding, Fix, first_fixes
from virgola.text.positions import LineIndex

MISSPELT = "I did not recieve it."


class Editor:
    def __init__(self, root, **abilities):
        self.root, self.server = root, Mock()
        self.session = Session(self.server, Client(**abilities), [root], ())

    def open(self, name, text):
        uri = (self.root / name).as_uri()
        syncing.open_document(self.session, lsp.TextDocumentItem(uri, "markdown", 1, text))
        return uri

    def type(self, uri, text):
        snapshot = self.session.snapshots[uri]
        end = to_range(snapshot.lines, Span(len(snapshot.text), len(snapshot.text)))
        document = lsp.VersionedTextDocumentIdentifier(version=snapshot.version + 1, uri=uri)
        change = lsp.TextDocumentContentChangePartial(end, text)
        syncing.change_document(self.session, document, [change])

    def pushed(self, uri):
        calls = self.server.text_document_publish_diagnostics.call_args_list
        return [d.code for d in [c.args[0] for c in calls if c.args[0].uri == uri][-1].diagnostics]

    async def checked(self, uri):
        await self.session.report(uri, complete=True)
        return self.pushed(uri)

    def states(self):
        models = self.session.analysis.checker.models
        return [models.state(key) for key in models._slots.copy()]


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)


@pytest.fixture
def bench(checker, monkeypatch, tmp_path):
    """`play` runs a script on an editor. Loading takes the English model that the tests share."""
    model, seen = checker.model("en"), SimpleNamespace(loads=[], runs=[], fault=None)

    def load(folder, report, hardware, eager):
        seen.loads.append((folder, hardware.threads, threading.current_thread().name))
        if seen.fault:
            raise seen.fault
        return model

    def screened_answers(model, language, texts, screened):
        seen.runs += [(text, screened) for text in texts]
        passed = [Answer((), whole=False)] * len(texts)
        return passed if screened else answers(model, language, texts, screened)

    def play(script, **abilities):
        async def run():
            await script(Editor(tmp_path, **abilities))

        asyncio.run(run())

    monkeypatch.setattr("virgola.engine.models.Model", load)
    monkeypatch.setattr("virgola.engine.scheduler.answers", screened_answers)
    monkeypatch.setattr(type(model), "has_screen", True)
    monkeypatch.setattr("virgola.lsp.runs.IDLE_AFTER_SECONDS", 1e6)
    seen.play = play
    return seen


def test_the_edited_sentence_gets_the_whole_model_at_once(bench):
    async def script(editor):
        uri = editor.open("a.md", f"{MISSPELT}\n\nThey will send teh letter")
        assert await editor.checked(uri) == []
        editor.type(uri, " soon.")
        assert await editor.checked(uri) == ["spelling"]
        assert bench.runs[2:] == [("They will send teh letter soon.", False)]

    bench.play(script)


def test_a_screened_sentence_gets_the_whole_model_when_all_is_idle(bench, monkeypatch):
    monkeypatch.setattr("virgola.lsp.runs.IDLE_AFTER_SECONDS", 0.01)

    async def script(editor):
        uri = editor.open("a.md", MISSPELT)
        assert await editor.checked(uri) == []
        await until(lambda: editor.pushed(uri) == ["spelling"])
        await until(lambda: len(asyncio.all_tasks()) == 1)
        assert bench.runs == [(MISSPELT, True), (MISSPELT, False)]

    bench.play(script)


@pytest.mark.parametrize("end", ["space", "stillness", "cursor", "another file"])
def test_a_finding_on_the_word_being_typed_is_held_until_the_writer_is_done(
    bench, monkeypatch, end
):
    monkeypatch.setattr("virgola.lsp.unfinished.HOLD_SECONDS", 1e6)

    async def script(editor):
        uri, other = editor.open("a.md", "I did not reciev"), editor.open("b.md", "")
        editor.type(uri, "e")
        assert await editor.checked(uri) == []
        if end == "space":
            editor.type(uri, " ")
        elif end == "stillness":
            monkeypatch.setattr("virgola.lsp.unfinished.HOLD_SECONDS", 0.05)
            editor.type(uri, "d")
        elif end == "cursor":
            start, document = lsp.Position(0, 0), lsp.TextDocumentIdentifier(uri)
            context = lsp.CodeActionContext([], trigger_kind=lsp.CodeActionTriggerKind.Automatic)
            asked = lsp.CodeActionParams(document, lsp.Range(start, start), context)
            await actions.code_actions(editor.session, asked)
        else:
            editor.type(other, "A")
        await until(lambda: "spelling" in editor.pushed(uri))

    bench.play(script)


@pytest.mark.parametrize(
    ("text", "edit", "word"),
    [
        ("the resu", Edit(8, 8, "l"), "resul"),
        ("a reslt here", Edit(5, 5, "u"), "result"),
        ("the results", Edit(10, 11, ""), "result"),
        ("we", Edit(2, 2, " don’"), "don’"),
        ("我们学", Edit(3, 3, "习"), "习"),
        ("the resul", Edit(9, 9, " "), None),
        ("the resul", Edit(9, 9, "."), None),
        ("she has it", Edit(4, 7, "have"), None),
        ("the resul of it", Edit(9, 15, ""), None),
        ("", Edit(0, 0, "pasted\nlines"), None),
    ],
)
def test_which_word_is_being_typed(text, edit, word):
    found = unfinished_word(edit, text := apply_edits(text, [edit]))
    assert (found and found.of(text)) == word


def test_projects_keep_their_own_models_which_load_off_the_inference_threads(
    bench, monkeypatch, tmp_path
):
    def in_edition(language, edition):
        if edition == "open":
            raise ModelError("There is no open edition.")
        return language

    monkeypatch.setattr(Language, "in_edition", in_edition)
    projects = {"one": "threads = 1", "two": "threads = 2", "open": 'edition = "open"'}
    for name, settings in projects.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "virgola.toml").write_text(settings)

    async def script(editor):
        for number in range(4):
            name = ("one", "two")[number % 2]
            await editor.checked(editor.open(f"{name}/{number}.md", f"We saw {number} of them."))
        assert [(threads, name[:4]) for _, threads, name in bench.loads] == [
            (1, "load"),
            (2, "load"),
        ]
        assert await editor.checked(editor.open("open/a.md", MISSPELT)) == ["not-checked"]

    bench.play(script)


def test_a_failed_model_is_tried_again_at_a_later_edit(bench, monkeypatch):
    monkeypatch.setattr("virgola.lsp.supply.RETRY_AFTER_SECONDS", 0)
    bench.fault = MemoryError()

    async def script(editor):
        uri = editor.open("a.md", MISSPELT[:-1])
        assert await editor.checked(uri) == ["not-checked"] and editor.states() == [State.FAILED]
        bench.fault = None
        editor.type(uri, ".")
        assert await editor.checked(uri) == ["spelling"] and editor.states() == [State.READY]

    bench.play(script)


def test_results_stay_bounded_and_a_model_without_a_document_is_unloaded(bench, monkeypatch):
    monkeypatch.setattr("virgola.lsp.supply.UNLOAD_AFTER_SECONDS", 0)
    monkeypatch.setattr("virgola.engine.cache._CACHED_SENTENCES", 3)

    async def script(editor):
        session = editor.session
        for number in range(2, 12):
            await editor.checked(uri := editor.open("a.md", f"She has {number} bicycles."))
        [share] = session.analysis._open[uri].shares
        assert len(share.answers) == 1 and len(session.analysis.checker.cache._latest) == 3
        place = lsp.HoverParams(lsp.TextDocumentIdentifier(uri), lsp.Position(0, 1))
        hovering = asyncio.create_task(explain.hover(session, place))
        session.close(uri)
        assert await hovering is None
        await until(lambda: not editor.states())
        assert not session.analysis._open and len(bench.loads) == 1

    bench.play(script)


def test_a_baseline_is_watched_once(bench, tmp_path):
    (tmp_path / "virgola.toml").write_text('baseline = "docs/known.json"')

    async def script(editor):
        for name in ("a.md", "b.md"):
            await editor.checked(editor.open(name, ""))
        [call] = editor.server.client_register_capability.call_args_list
        [watcher] = call.args[0].registrations[0].register_options.watchers
        assert watcher.glob_pattern == lsp.RelativePattern(
            (tmp_path / "docs").as_uri(), "known.json"
        )

    bench.play(script, watches_files=True, watches_any_folder=True)


def test_a_likely_finding_is_information_and_not_in_fix_all():
    fix = Fix("Change", (Edit(0, 1, "b"),))
    sure = Finding(Span(0, 1), "spelling", "", 0.9, (fix,), "a", "a")
    likely = replace(sure, likely=True)
    findings = (sure, likely, replace(likely, rule="rewording"))
    assert [to_diagnostic(LineIndex("a"), f).severity for f in findings] == [2, 3, 4]
    assert first_fixes([sure]) and not first_fixes([likely])
