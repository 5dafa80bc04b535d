import os
from pathlib import Path

import pytest
from hypothesis import settings

from lsp_client import Client
from virgola.engine.checker import Checker

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """No test reads or writes the settings of whoever runs it."""
    folder = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("VIRGOLA_CONFIG_DIR", str(folder))
    return folder


@pytest.fixture(scope="session")
def checker():
    return Checker()


@pytest.fixture(scope="session")
def example():
    return (Path(__file__).parent.parent / "examples/letter.md").read_text()


@pytest.fixture
def start_server(tmp_path):
    """Starts real server processes, and expects each to shut down cleanly."""
    clients = []

    def start(**options):
        clients.append(Client(tmp_path, **options))
        return clients[-1]

    yield start
    assert [client.close() for client in clients] == [0] * len(clients)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for the tests that store nothing."""
    environment = os.environ | {"VIRGOLA_CONFIG_DIR": str(tmp_path_factory.mktemp("user"))}
    client = Client(tmp_path_factory.mktemp("project"), environment=environment)
    yield client
    assert client.close() == 0
