from collections import Counter
from pathlib import PurePath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsp_client import Client
from support import RIGHT, WRONG
from virgola.cli.main import main
from virgola.engine.findings import collect
from virgola.prose.formats import find_format
from virgola.settings.profile import Profile

MISSPELT = "I did not recieve it."
FIX_ALL = ["source.fixAll.virgola"]


@pytest.mark.parametrize(
    ("encoding", "pull"), [("utf-8", True), ("utf-16", False), ("utf-32", True)]
)
def test_open_diagnostic_quick_fix_apply_clean(start_server, encoding, pull):
    client = start_server(encoding=encoding, pull=pull)
    diagnostics = client.pull if pull else client.pushed
    uri = client.open("a.md", f"Café.\f It is\u2028open.\r\n\r\n🚲 {WRONG}\r\n", "markdown")
    [diagnostic] = diagnostics(uri)
    assert client.capabilities["positionEncoding"] == encoding
    assert (client.covered(uri, diagnostic), diagnostic["code"], diagnostic["severity"]) == (
        "have",
        "agreement",
        2,
    )
    first = client.actions(uri, [diagnostic])[0]
    assert (first["title"], first["isPreferred"]) == ("Change “have” to “has”", True)
    client.take(uri, first)
    assert client.texts[uri] == f"Café.\f It is\u2028open.\r\n\r\n🚲 {RIGHT}\r\n"
    assert diagnostics(uri) == []
    assert bool(client.sent("textDocument/publishDiagnostics")) != pull


def test_fix_all(server):
    uri = server.open("all.txt", f"{WRONG}\n\nThe shop was closed, we went home.")
    [action] = server.actions(uri, only=FIX_ALL)
    server.take(uri, action)
    assert server.texts[uri] == f"{RIGHT}\n\nThe shop was closed. We went home."


def test_fix_all_leaves_what_a_second_fix_would_undo(start_server, tmp_path):
    (tmp_path / "virgola.toml").write_text('terms = { receive = "get" }')
    text = f"{WRONG}\n\n{MISSPELT}"
    client = start_server(capabilities={"workspace": {"applyEdit": True}})
    uri = client.open("a.md", text)
    first, second = client.pull(uri)
    assert client.actions(uri, [second])[0]["isPreferred"] and second["severity"] == 2
    client.take(uri, client.actions(uri, [first])[-1])
    [applied] = client.sent("workspace/applyEdit")
    [asked], [on_save] = (client.actions(uri, only=FIX_ALL, triggerKind=kind) for kind in (1, 2))
    assert applied["edit"] == asked["edit"] == on_save["edit"]
    client.take(uri, asked)
    (tmp_path / "b.md").write_text(text)
    main(["fix", str(tmp_path / "b.md")])
    assert client.texts[uri] == (tmp_path / "b.md").read_text() == text.replace(WRONG, RIGHT)


@pytest.mark.parametrize("kind", ["source", "source.fixAll", "source.fixAll.ruff"])
@pytest.mark.parametrize("trigger", [1, 2])
def test_fix_all_is_served_only_by_its_own_name(server, kind, trigger):
    uri = server.open("saved.md", MISSPELT)
    assert server.pull(uri) and server.actions(uri, only=FIX_ALL, triggerKind=trigger)
    assert server.actions(uri, only=[kind], triggerKind=trigger) == []


def test_a_fix_names_its_version_and_follows_the_text(start_server):
    client = start_server(capabilities={"workspace": {"workspaceEdit": {"documentChanges": True}}})
    uri = client.open("a.md", WRONG)
    [stale] = client.pull(uri)
    client.edit(uri, 0, 0, "It is a fine day.\n\n")
    assert client.actions(uri, [stale], only=["quickfix"]) == []
    [change] = client.actions(uri, client.pull(uri))[0]["edit"]["documentChanges"]
    assert change["textDocument"] == {"uri": uri, "version": 2}


def test_a_long_check_blocks_nothing_and_is_dropped_when_stale(server):
    text = "\n\n".join(f"She have {number} bicycles in the shed." for number in range(2, 3000))
    uri = server.open("long.md", text)
    pending = server.ask("textDocument/diagnostic", {"textDocument": {"uri": uri}})
    assert len(server.pull(server.open("short.md", "He have one bicycle."))) == 1
    on_save = server.actions(uri, only=FIX_ALL, triggerKind=2)
    assert sum(len(action["edit"]["changes"][uri]) for action in on_save) < 1000
    server.edit(uri, 0, len(text), RIGHT)
    assert pending()["items"] == []


PIECES = [
    "an ",
    "\n",
    "\r\n",
    "\n\n",
    "*",
    "`",
    "🚲",
    "\u2028",
    "$",
    "{",
    "<",
    "the ",
    ", ",
    "# ",
    "",
    "",
]
STARTS = {
    "e.txt": f"{WRONG}\nWe saw an fox.",
    "e.md": f"# Café\n\n{WRONG}\r\nWe saw *an* fox.",
    "e.tex": f"{WRONG} % c\nWe saw \\emph{{an}} fox.",
    "e.rst": f".. note:: {WRONG}\n\nWe saw an fox.",
    "e.html": f"<p>{WRONG}</p>\n<p>We saw an fox.",
    "e.typ": f"= Café\n{WRONG} We saw _an_ fox.",
    "e.js": f"// {WRONG}\n/* We saw an fox. */",
    "COMMIT_EDITMSG": f"Mend an fox\n\n{WRONG}",
}


@pytest.mark.parametrize("name", STARTS)
@settings(max_examples=8)
@given(data=st.data())
def test_any_edits_give_the_diagnostics_of_the_final_text(server, checker, name, data):
    uri = server.open(name, STARTS[name])
    for _ in range(data.draw(st.integers(1, 5))):
        text = server.texts[uri]
        places = [i for i in range(len(text) + 1) if text[max(i - 1, 0) : i + 1] != "\r\n"]
        first = data.draw(st.integers(0, len(places) - 1))
        last = min(first + data.draw(st.integers(0, 4)), len(places) - 1)
        server.edit(uri, places[first], places[last], data.draw(st.sampled_from(PIECES)))
        if data.draw(st.booleans()):
            server.pull(uri)
    text, edited = server.texts[uri], server.pull(uri)
    assert edited == server.pull(server.open(f"fresh/{name}", text))
    # The server's cache served both, so another process's model is asked as well.
    document = checker.read(text, find_format(PurePath(name)))
    least, most = (
        Counter(f.message for f in collect(document, results, Profile()).findings)
        for results in (checker.results(document.sentences, thorough=on) for on in (False, True))
    )
    assert least & most <= Counter(diagnostic["message"] for diagnostic in edited) <= least | most


@pytest.mark.parametrize(
    "text",
    ["a " * 1_100_000, "a\0b", "> " * 20_000, "we saw it, " * 3_000],
    ids=["long", "nul", "deep", "commas"],
)
def test_a_refused_file_says_why_and_the_next_is_checked(server, text):
    [diagnostic] = server.pull(server.open("bad.md", text))
    assert (diagnostic["code"], diagnostic["message"][:25]) == (
        "not-checked",
        "This file is not checked:",
    )
    assert server.pull(server.open("next.md", WRONG))


def test_a_hover_leads_with_the_message_in_plain_text_and_has_no_figures(server):
    uri = server.open("hover.txt", f"{MISSPELT} It is fine.")
    [diagnostic] = server.pull(uri)

    def hover(offset):
        return server.request(
            "textDocument/hover",
            {"textDocument": {"uri": uri}, "position": server.position(uri, offset)},
        )

    contents = hover(12)["contents"]
    assert contents["kind"] == "plaintext"
    assert contents["value"].startswith(diagnostic["message"]) and "%" not in contents["value"]
    assert hover(len(server.texts[uri]) - 3) is None


def test_explain_gives_a_ruling_for_each_proposal(server):
    uri = server.open("ruled.md", f"{MISSPELT} I saw the the dog.")
    found = server.request(
        "virgola/explain", {"textDocument": {"uri": uri}, "position": server.position(uri, 2)}
    )
    assert [finding["rule"] for finding in found["findings"]] == ["spelling"]
    [ruling] = [ruling for ruling in found["rulings"] if ruling["verdict"] == "sure"]
    assert ruling.keys() == {"change", "rule", "verdict", "reason"}
    assert ruling["rule"] == "spelling" and "receive" in ruling["change"]


def test_explain_gives_offsets_copy_rates_and_berts_candidates(server):
    uri = server.open("why.md", "Fine. The shop was closed, we went home.")
    found = server.request(
        "virgola/explain", {"textDocument": {"uri": uri}, "position": server.position(uri, 12)}
    )
    assert found["corrected"] == "The shop was closed. We went home."
    assert all(sum(token["offsets"]) == pytest.approx(1, abs=1e-3) for token in found["source"])
    assert [t["text"] for t in found["output"] if t["blank"] and t["copy_rate"] < 0.5] == [
        ".",
        " We",
    ]
    assert found["commas"][0]["repairs"][0]["token"] == "."


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("textDocument/hover", {"textDocument": {"uri": "a:b"}}),
        ("textDocument/codeAction", None),
        ("textDocument/diagnostic", {"textDocument": 3}),
        ("virgola/explain", {"position": {"line": -1, "character": 0}}),
        ("workspace/executeCommand", {"command": "virgola.addWord", "arguments": ["a:b"]}),
        ("workspace/executeCommand", {"command": "virgola.disableRule", "arguments": [1, None]}),
        ("workspace/executeCommand", {"command": "virgola.downloadModel", "arguments": ["../x"]}),
    ],
)
def test_bad_parameters_are_answered_as_such(server, method, params):
    with pytest.raises(RuntimeError, match="-32602"):
        server.request(method, params)


def test_foreign_settings_erase_nothing_and_a_request_after_shutdown_is_answered(tmp_path):
    client = Client(
        tmp_path, capabilities={"workspace": {"configuration": True}}, options={"exclude": ["*.md"]}
    )
    client.settings = {}
    uri = client.open("a.md", "a\0b")
    for table in (None, {}, {"python": {"words": []}}, {"virgola": {}}):
        client.notify("workspace/didChangeConfiguration", {"settings": table})
        assert client.pull(uri) == client.pull(uri) == []
    assert client.sent("window/showMessage") == []
    for table, count in (({"virgola.exclude": ["a.*"]}, 0), ({"virgola": {}}, 1)):
        client.notify("workspace/didChangeConfiguration", {"settings": table})
        assert len(client.pull(uri)) == count

    client.request("shutdown", None)
    with pytest.raises(RuntimeError, match="-32600"):
        client.pull(uri)
    client.notify("exit", None)
    with client.process:
        assert client.process.wait() == 0
