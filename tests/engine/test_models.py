import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from virgola.checks.language import Language
from virgola.engine.checker import Checker
from virgola.engine.workers import AllCores, Workers
from virgola.errors import ModelError
from virgola.inference.cuda import CudaError
from virgola.inference.model import Model
from virgola.settings.schema import Settings


@pytest.fixture
def loads(monkeypatch):
    """The folder of each model that is loaded. The models themselves are empty."""
    folders = []

    def load(folder, *_, **__):
        folders.append(folder)
        time.sleep(0.01)
        return SimpleNamespace(device="CPU", folder=folder, number=len(folders))

    for module in ("engine.models", "inference.model"):
        monkeypatch.setattr(f"virgola.{module}.Model", load)
    return folders


def at_once(work):
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(lambda _: work(), range(4)))


def test_each_edition_and_thread_count_is_loaded_once(loads, monkeypatch):
    def in_edition(language, edition):
        if language.code != "en":
            raise ModelError("no such edition")
        return replace(language, folder=language.folder / edition)

    monkeypatch.setattr(Language, "in_edition", in_edition)
    checker = Checker()
    for edition, threads in [("open", 1), ("learner", 1), ("open", 2)] * 2:
        checker.use(Settings(edition=edition, threads=threads))
        assert {model.folder.name for model in at_once(lambda: checker.model("en"))} == {edition}
    assert len(loads) == 3
    with pytest.raises(ModelError, match="no such edition"):
        checker.model("it")


def test_the_splice_model_is_loaded_once(loads, tmp_path):
    (tmp_path / "splice").mkdir()
    model = Model.__new__(Model)
    vars(model).update(_package=tmp_path, _splice=None, _loading_splice=threading.Lock())
    vars(model).update(_source=None, _report=None, _hardware=None)
    assert [splice.number for splice in at_once(lambda: model.splice_model)] == [1] * 4


def test_work_that_fails_on_cuda_is_done_again_with_a_model_loaded_anew(loads):
    def work(model):
        if model.number == 1:
            raise CudaError("out of memory")
        return model.number

    checker = Checker()
    assert checker.models.run(checker._key("en"), work) == 2


def test_workers_take_the_lowest_rank_first_and_skip_what_is_cancelled():
    workers, go, order = Workers(1), threading.Event(), []
    workers.submit(-9, go.wait)
    ranks = {"late": 5, "first": 0, "second": 0, "dropped": 1, "urgent": -1}
    work = {name: workers.submit(r, lambda n=name: order.append(n)) for name, r in ranks.items()}
    work["dropped"].cancel()
    go.set()
    work["late"].result()
    assert order == ["urgent", "first", "second", "late"]


def test_the_command_line_has_a_worker_for_each_core(monkeypatch):
    monkeypatch.setattr("virgola.engine.workers.core_count", lambda: 12)
    assert (AllCores("cpu").workers, AllCores("cpu").threads_per_batch) == (12, 1)
    assert AllCores("cpu", threads=3).workers == 3
