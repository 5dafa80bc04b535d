def test_the_editor_has_the_baseline_the_terms_and_the_severity(virgola, write, start_server):
    settings = 'terms = { Github = "GitHub" }\n'
    write("virgola.toml", settings)
    write("a.md", "It is on Github.")
    virgola("check", "--write-baseline", ".virgola/baseline.txt")
    settings += 'baseline = ".virgola/baseline.txt"\n[[overrides]]\npaths = ["a.md"]\n'
    write("virgola.toml", settings + 'severity = { terminology = "hint" }')
    client = start_server()
    uri = client.open("a.md", "We use Github.\n\nIt is\non Github.\n\nIt is on Github.")
    new, copied = found = client.pull(uri)
    assert [(d["range"]["start"]["line"], d["severity"]) for d in found] == [(0, 4), (5, 4)]
    for diagnostic in (new, copied):
        assert client.actions(uri, [diagnostic])[0]["title"] == "Change “Github” to “GitHub”"
