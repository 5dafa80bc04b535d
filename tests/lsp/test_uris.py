from pathlib import PurePosixPath, PureWindowsPath

import pytest

from virgola.lsp.uris import pure_path_of, same_document


@pytest.mark.parametrize(
    ("uri", "windows", "posix"),
    [
        ("file:///c%3A/My%20Notes/a.md", r"C:\My Notes\a.md", "/c:/My Notes/a.md"),
        ("file:///C:/a%23b;c.md", r"C:\a#b;c.md", "/C:/a#b;c.md"),
        ("file:///c:%5Cnotes%5Ca.md", r"C:\notes\a.md", r"/c:\notes\a.md"),
        ("file://host/share/a.md", r"\\host\share\a.md", "//host/share/a.md"),
        ("FILE://localhost/d:/caf%C3%A9.md", r"D:\café.md", "/d:/café.md"),
        ("vscode-notebook-cell://wsl%2Bubuntu/c%3A/n.ipynb#W0s", r"C:\n.ipynb", "/c:/n.ipynb"),
    ],
)
def test_a_uri_names_its_file(uri, windows, posix):
    assert pure_path_of(uri, PureWindowsPath) == PureWindowsPath(windows)
    assert pure_path_of(uri, PurePosixPath) == PurePosixPath(posix)


@pytest.mark.parametrize(
    "uri", ["untitled:Untitled-1", "file:///a%00b", "file://[x/a", "git:/a.md"]
)
def test_some_name_none(uri):
    assert pure_path_of(uri) is None


def test_letter_case_tells_files_apart_except_on_windows():
    first, second = "file:///c%3A/Notes/A.md", "file:///C:/notes/a.md"
    assert same_document(first, second, PureWindowsPath)
    assert not same_document(first, second, PurePosixPath)
    assert not same_document("untitled:1", "untitled:2")
    assert not same_document("vscode-notebook-cell:/n.ipynb#a", "vscode-notebook-cell:/n.ipynb#b")


def test_a_document_is_found_however_its_uri_is_escaped(server):
    uri = server.open("a:b c.md", "I did not recieve it.")
    assert "%3A" in uri and len(server.pull(uri.replace("%3A", ":"))) == 1
