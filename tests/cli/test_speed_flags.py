import pytest

from virgola.checks.pipeline import Answer, answers
from virgola.cli.checking import Run
from virgola.engine.checker import Begun


@pytest.mark.parametrize("command", ["check", "fix"])
def test_thorough_finds_what_the_screen_passes(virgola, tmp_path, monkeypatch, command):
    def passing_all(model, language, texts, screened):
        return [Answer((), False)] * len(texts) if screened else answers(model, language, texts)

    monkeypatch.setattr("virgola.engine.scheduler.answers", passing_all)
    monkeypatch.setattr("virgola.inference.model.Model.has_screen", True)
    (tmp_path / "a.md").write_text(f"We did not recieve the {command} on time.\n")
    arguments = [command, *["--diff"] * (command == "fix"), "a.md"]
    assert "receive" not in virgola(*arguments)[1]
    assert "receive" in virgola(*arguments, "--thorough")[1]


def test_the_disk_is_used_unless_no_cache_is_given(virgola, checker, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "virgola.cli.checking.Checker", lambda *_, cached: asked.append(cached) or checker
    )
    (tmp_path / "a.md").touch()
    assert virgola("check", "a.md")[0] == virgola("check", "--no-cache", "a.md")[0] == 0
    assert asked == [True, False]


def test_later_files_are_begun_early_and_still_read_at_their_turn(
    virgola, checker, tmp_path, monkeypatch
):
    events, begin, results = [], checker.begin, Begun.results
    monkeypatch.setattr(checker, "begin", lambda *given: events.append("begin") or begin(*given))
    monkeypatch.setattr(Begun, "results", lambda *given: events.append("wait") or results(*given))
    for name in "abc":
        (tmp_path / f"{name}.md").write_text("I did not recieve it.\n")
    files = iter(Run(["a.md", "b.md", "c.md"], None, []))
    assert next(files).findings and events == ["begin"] * 3 + ["wait"]
    (tmp_path / "b.md").write_text("I did not receive it.\n")
    assert [bool(file.findings) for file in files] == [False, True]
    assert events.count("begin") == 4
