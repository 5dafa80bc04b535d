"""English is ready, and Chinese has to come from a hub that stalls or fails."""

import shutil
import subprocess

import pytest

from lsp_client import PROGRAM
from mock_hub import MockHub
from virgola.engine.models import ModelKey
from virgola.inference.sessions import Hardware
from virgola.inference.store import prepared
from virgola.settings.schema import Settings

ENGLISH, CHINESE = "I did not recieve it.", "我们今天在学校里学习中文。"
ASKS = {"experimental": {"virgolaDownloads": True}}
REFRESHES = {"workspace": {"diagnostics": {"refreshSupport": True}}}


@pytest.fixture
def install(checker, tmp_path):
    def link(code):
        key = ModelKey.of(checker.languages[code], Settings().edition, Hardware())
        folder = prepared(key.folder, key.hardware.precision())
        (tmp_path / "cache/models").mkdir(parents=True, exist_ok=True)
        (tmp_path / "cache/models" / folder.name).symlink_to(folder)

    return link


@pytest.fixture
def hub(tmp_path, install):
    install("en")
    with MockHub(tmp_path / "home") as hub:
        hub.variables["VIRGOLA_CACHE_DIR"] = str(tmp_path / "cache")
        hub.status = 404
        yield hub


def codes(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def hover(client, uri, offset):
    place = {"textDocument": {"uri": uri}, "position": client.position(uri, offset)}
    return client.request("textDocument/hover", place)


def test_a_stalled_download_holds_nothing_up_and_a_failed_one_is_tried_again(
    start_server, hub, install
):
    hub.stall()
    client = start_server(environment=hub.environment, capabilities=REFRESHES)
    chinese = client.open("zh.md", CHINESE)
    waiting = client.ask("textDocument/diagnostic", {"textDocument": {"uri": chinese}})
    assert hub.asked.wait(60)
    assert hover(client, chinese, 1) is None and client.actions(chinese) == []

    both = client.open("both.md", f"{ENGLISH}\n\n{CHINESE}\n\n{CHINESE[2:]}")
    found = client.pull(both)
    assert codes(found) == ["spelling", "not-checked"] and "being set up" in found[1]["message"]
    assert client.covered(both, found[1]) == CHINESE
    assert "receive" in client.actions(both, found[:1])[0]["title"]
    assert "receive" in hover(client, both, 12)["contents"]["value"]
    assert "set `language`" in client.sent("window/showMessage")[0]["message"]

    hub.resume()
    [failed] = waiting()["items"]
    assert failed["code"] == "not-checked" and "virgola download zh" in failed["message"]
    assert client.sent("workspace/diagnostic/refresh")
    requests = len(hub.requests)
    client.edit(chinese, 0, 0, "现在")
    assert codes(client.pull(chinese)) == ["not-checked"] and len(hub.requests) == requests

    install("zh")
    client.notify("textDocument/didSave", {"textDocument": {"uri": chinese}})
    assert "not-checked" not in codes(client.pull(chinese) + client.pull(both))


def test_a_first_download_waits_for_a_yes_and_a_no_is_remembered(start_server, hub, tmp_path):
    def opened(choice):
        client = start_server(environment=hub.environment, capabilities=ASKS | REFRESHES)
        client.choice, uri = choice, client.open("zh.md", CHINESE)
        for _ in range(2):
            assert codes(client.pull(uri)) == ["not-checked"]
        return client, uri

    client, _ = opened("No")
    [question] = client.sent("window/showMessageRequest")
    assert "Download the Chinese model (4" in question["message"]
    client, uri = opened("Download")
    assert client.sent("window/showMessageRequest") == hub.requests == []

    [action] = client.actions(uri, client.pull(uri))
    client.take(uri, action)
    assert "virgola download zh" in client.pull(uri)[0]["message"] and hub.requests

    hub.asked.clear()
    client, _ = opened("Download")
    assert hub.asked.wait(60) and len(client.sent("window/showMessageRequest")) == 1


def test_what_the_command_line_has_checked_needs_no_model_in_the_editor(
    start_server, hub, tmp_path
):
    (tmp_path / "a.md").write_text(text := "I saw the the dog.")
    command = [*PROGRAM, "check", "--thorough", tmp_path / "a.md"]
    assert subprocess.run(command, env=hub.environment).returncode == 1
    shutil.rmtree(tmp_path / "cache/models")
    client = start_server(environment=hub.environment, command=[*PROGRAM, "serve"])
    assert codes(client.pull(client.open("b.md", text))) == ["repeated-word"] and not hub.requests
