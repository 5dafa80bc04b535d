import os

import pytest

from support import WRONG
from virgola.inference.sessions import cuda_works

PUBLISH = "textDocument/publishDiagnostics"


def test_findings_near_the_edit_appear_before_the_rest(start_server):
    client = start_server(pull=False)
    text = "\n\n".join(f"She have {number} bicycles in the shed." for number in range(2, 3000))
    uri = client.open("long.md", "")
    client.pushed(uri)
    client.edit(uri, 0, 0, text)
    client.edit(uri, len(text), len(text), " ")
    last = client.position(uri, len(text))["line"]

    def reaches_the_edit(message):
        found = message["params"]["diagnostics"] if message.get("method") == PUBLISH else []
        return any(item["range"]["start"]["line"] == last for item in found)

    early = client.wait_for(reaches_the_edit)["params"]
    assert "version" not in early and len(early["diagnostics"]) < 1500


@pytest.mark.skipif(cuda_works(), reason="CUDA runs here")
def test_asking_for_cuda_where_it_cannot_run_is_an_error(start_server, user_folder):
    client = start_server()
    (user_folder / "virgola.toml").write_text('device = "cuda"')
    [diagnostic] = client.pull(client.open("a.md", WRONG))
    [error] = client.sent("window/showMessage")
    assert diagnostic["code"] == "not-checked"
    for message in (diagnostic["message"], error["message"]):
        assert "asks for CUDA, which does not run here" in message
    (user_folder / "virgola.toml").write_text('device = "cpu"\nthreads = 1')
    assert [d["code"] for d in client.pull(client.open("b.md", WRONG))] == ["agreement"]


def test_a_folder_in_the_workspace_is_never_taken_for_a_model(start_server, tmp_path):
    for folder in (tmp_path / "models/en", tmp_path / ".virgola/models/en"):
        folder.mkdir(parents=True)
        (folder / "language.toml").write_text("broken")
    client = start_server(environment=os.environ)
    assert len(client.pull(client.open("a.md", WRONG))) == 1
