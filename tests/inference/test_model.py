import numpy as np

from virgola.text.characters import STAND_IN


def test_rows_of_any_length_are_filled_as_they_are_alone(checker):
    model = checker.model("en")
    gaps = [("It depends", " you."), ("She sat on the", " by the door."), ("It", " on you.")]
    rows = [model.vocabulary.encode(STAND_IN.join(gap)).ids for gap in gaps]
    together = model.fill_ids(rows, [row.index(model.vocabulary.mask) for row in rows])
    assert model.has_masked
    assert model.vocabulary.decode([together[0].argmax()]) == " on"
    np.testing.assert_allclose(together, [model.fill(*gap) for gap in gaps], atol=1e-3)
