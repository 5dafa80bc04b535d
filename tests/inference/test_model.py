import numpy as np

from virgola.inference.model import Model
from virgola.settings.schema import Settings
from virgola.text.characters import STAND_IN


def test_rows_of_any_length_are_filled_as_they_are_alone(checker):
    model = checker.model("en")
    gaps = [("It depends", " you."), ("She sat on the", " by the door."), ("It", " on you.")]
    rows = [model.vocabulary.encode(STAND_IN.join(gap)).ids for gap in gaps]
    together = model.fill_ids(rows, [row.index(model.vocabulary.mask) for row in rows])
    assert model.has_masked
    assert model.vocabulary.decode([together[0].argmax()]) == " on"
    np.testing.assert_allclose(together, [model.fill(*gap) for gap in gaps], atol=1e-3)


def test_a_light_model_gives_the_same_answers_each_time(checker):
    usual = checker.model("en")
    folder = checker.languages["en"].in_edition(Settings().edition).folder
    light = Model(folder, light=True)
    for gap in [("It depends", " you."), ("She sat on the", " by the door.")]:
        np.testing.assert_allclose(light.fill(*gap), usual.fill(*gap), atol=1e-3)
