"""Which tests run: `--quick` ones, and those that need a program which may be missing."""

import os
import shutil
from importlib.util import find_spec

import pytest

_MODEL_FIXTURES = {"checker", "server", "start_server"}
_SLOW = (
    "checks/",
    "cli/",
    "editors/",
    "export/",
    "inference/",
    "lsp/",
    "quality/",
    "test_released",
)
_BUT_QUICK = ("inference/test_download", "inference/test_cuda", "lsp/test_uris")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only tests that run no model")


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(program=, module=): skipped without it, but for CI")


def pytest_ignore_collect(collection_path, config):
    name = collection_path.as_posix().rpartition("/tests/")[2]
    is_slow = name.endswith(".py") and name.startswith(_SLOW) and not name.startswith(_BUT_QUICK)
    return (config.option.quick and is_slow) or None


def pytest_collection_modifyitems(config, items):
    if config.option.quick:
        items[:] = [item for item in items if _MODEL_FIXTURES.isdisjoint(item.fixturenames)]


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        [(kind, name)] = mark.kwargs.items()
        if not {"program": shutil.which, "module": find_spec}[kind](name):
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop(f"{item.name} needs {name}, which scripts/setup installs if it has micromamba")
