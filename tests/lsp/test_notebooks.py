def test_cells_get_underlines_and_fixes_under_the_notebooks_settings(start_server, tmp_path):
    (tmp_path / "study").mkdir()
    (tmp_path / "study/virgola.toml").write_text('words = ["beleive"]')
    client = start_server(capabilities={"notebookDocument": {"synchronization": {}}})
    path = tmp_path / "study/n.ipynb"
    assert client.capabilities["notebookDocumentSync"]["notebookSelector"]

    def cell(name, language, text):
        uri = f"vscode-notebook-cell:{path.as_posix()}#{name}"
        client.texts[uri], client.versions[uri] = text, 1
        return {"uri": uri, "languageId": language, "version": 1, "text": text}

    def change(**cells):
        notebook = {"uri": path.as_uri(), "version": 2}
        params = {"notebookDocument": notebook, "change": {"cells": cells}}
        client.notify("notebookDocument/didChange", params)

    def flagged(item):
        return [client.covered(item["uri"], found) for found in client.pushed(item["uri"])]

    prose = cell("a", "markdown", "I did not recieve it. We beleive you.")
    code = cell("b", "python", "adress = 1  # I did not recieve it.")
    raw = cell("c", "raw", "I did not recieve it.")
    items = [prose, code, raw]
    cells = [{"kind": 1 + (item is code), "document": item["uri"]} for item in items]
    notebook = {"uri": path.as_uri(), "notebookType": "jupyter", "version": 1, "cells": cells}
    client.notify(
        "notebookDocument/didOpen", {"notebookDocument": notebook, "cellTextDocuments": items}
    )
    assert [*map(flagged, items)] == [["recieve"], ["recieve"], []]

    uri = prose["uri"]
    fix = client.actions(uri, client.pushed(uri))[0]["edit"]["changes"][uri]
    client.versions[uri] = 2
    changes = [{"range": edit["range"], "text": edit["newText"]} for edit in fix]
    change(textContent=[{"document": {"uri": uri, "version": 2}, "changes": changes}])
    assert flagged(prose) == []

    added, since = cell("d", "markdown", "They will recieve a letter."), len(client.received)
    array = {"start": 1, "deleteCount": 1, "cells": [{"kind": 1, "document": added["uri"]}]}
    change(structure={"array": array, "didOpen": [added], "didClose": [{"uri": code["uri"]}]})
    assert flagged(added) == ["recieve"]
    cleared = {"uri": code["uri"], "diagnostics": []}
    assert client.wait_for(lambda message: message.get("params") == cleared, since)

    # A client may also send a cell as a plain document, and pull for it.
    alone = cell("e", "markdown", "I did not recieve it. We beleive you.")
    client.notify("textDocument/didOpen", {"textDocument": alone})
    assert len(client.pull(alone["uri"])) == 1
