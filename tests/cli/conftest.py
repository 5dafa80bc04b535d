import pytest

from virgola.cli.main import main


@pytest.fixture
def virgola(checker, tmp_path, monkeypatch, capsysbinary):
    """Runs the command in an empty folder. The real model is loaded once for all the runs."""
    for module in ("checking", "commands"):
        monkeypatch.setattr(f"virgola.cli.{module}.Checker", lambda *_, **__: checker)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return main(arguments), *(stream.decode() for stream in capsysbinary.readouterr())

    return run
