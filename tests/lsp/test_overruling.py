import pytest

from support import WRONG

MISSPELT = "I did not recieve it."


def overrule(client, uri, title):
    [action] = [a for a in client.actions(uri, client.pull(uri)[:1]) if title in a["title"]]
    client.take(uri, action)


@pytest.mark.parametrize(
    ("title", "stored"),
    [
        ("your word list", "user/words.txt"),
        ("project’s word list", "project/.virgola/words.txt"),
        ("Ignore this finding", "project/.virgola/ignores.json"),
        ("Turn off the rule", "project/virgola.toml"),
    ],
)
def test_an_overruling_holds_at_once_and_after_a_restart(
    start_server, tmp_path, user_folder, title, stored
):
    client = start_server(pull=False)
    uri = client.open("a.md", f"{MISSPELT}\n\n{WRONG}")
    assert len(client.pushed(uri)) == 2
    since = len(client.received)
    [action] = [a for a in client.actions(uri, client.pushed(uri)[:1]) if title in a["title"]]
    client.take(uri, action)
    assert [d["code"] for d in client.pushed(uri, since)] == ["agreement"]
    place, _, name = stored.partition("/")
    assert "format" in ({"user": user_folder, "project": tmp_path}[place] / name).read_text()

    again = start_server()
    moved = again.open("a.md", f"{WRONG}\n\nA new line.\n\nI did not\nrecieve it.")
    assert [d["code"] for d in again.pull(moved)] == ["agreement"]


def test_an_ignore_covers_its_own_sentence_only(start_server):
    client = start_server()
    uri = client.open("a.md", f"{MISSPELT}\n\nThey will recieve a letter.")
    overrule(client, uri, "Ignore this finding")
    assert [d["range"]["start"]["line"] for d in client.pull(uri)] == [2]


def test_changed_settings_and_files_take_effect_at_once(start_server, tmp_path):
    client = start_server(capabilities={"workspace": {"configuration": True}})
    uri = client.open("a.md", f"{MISSPELT}\n\n{WRONG}")

    def codes():
        return [diagnostic["code"] for diagnostic in client.pull(uri)]

    assert codes() == ["spelling", "agreement"]
    client.notify(
        "workspace/didChangeConfiguration", {"settings": {"virgola": {"words": ["recieve"]}}}
    )
    assert codes() == ["agreement"]
    client.settings = {"disable": ["agreement"], "dialekt": "british"}
    client.notify("workspace/didChangeConfiguration", {"settings": None})
    assert codes() == codes() == ["spelling"]
    assert ["'dialekt'" in message["message"] for message in client.sent("window/showMessage")] == [
        True
    ]
    (tmp_path / "virgola.toml").write_text('exclude = ["*.md"]')
    assert codes() == []
