import shutil

import numpy as np
import torch

from virgola.checks.language import MODELS
from virgola.inference.model import Model
from virgola_export.fit.screen_lessons import save_screen
from virgola_export.model.screen_head import ScreenHead


def test_a_served_head_gives_the_doubts_of_the_trained_one(checker, tmp_path, monkeypatch):
    shipped = checker.model("en")
    texts = ["She have two old bicycles.", "We left on a Friday."]
    ids = np.array([shipped.vocabulary.encode(text).ids for text in texts])
    states = torch.from_numpy(shipped.stage("stage-04", ids, None)[0])
    torch.manual_seed(0)
    head = ScreenHead(states.shape[2]).eval().requires_grad_(False)
    head.attention.weight *= 8  # As it begins, attention is too even to show a fault.
    folder = shutil.copytree(MODELS / "en/learner", tmp_path / "en")
    save_screen({f"4.{name}": t for name, t in head.tensors(level=0.5).items()}, folder)
    monkeypatch.setenv("VIRGOLA_CACHE_DIR", str(tmp_path / "cache"))
    _, doubts = Model(folder).stage("stage-04", ids, None)
    np.testing.assert_allclose(doubts[..., 0], head(states) - 0.5, atol=0.02)
