from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import pytest

from virgola.errors import InputError
from virgola_export.data.drills.compose import KINDS, Drills
from virgola_export.data.drills.stock import Noun, Stock
from virgola_export.data.examples import TrainingData
from virgola_export.recipe import Source, Stage, read_recipe

TEXT = [
    "Anna Kowal lost her lantern.",
    "Anna Brandt found her lanterns.",
    "Hugo Kowal lost his wallet.",
    "Hugo Brandt found his wallets.",
    "Then they stole the lantern, and had stolen an expensive wallet.",
    "Now they steal the wallets of the teachers who sleep.",
    "The teacher who spoke has not spoken to the team.",
    "The teams will speak.",
] * 4
STOCK = Stock(TEXT)


def test_words_are_classed_by_their_neighbours():
    assert {*STOCK.people} == {Noun("teacher", "teachers")}
    assert {noun.singular for noun in STOCK.things} == {"lantern", "wallet"}  # "Team" is left out.
    assert (STOCK.names["her"], STOCK.names["him"]) == (["Anna"], ["Hugo"])
    assert "steal" in {verb.base for verb in STOCK.transitive}
    assert "speak" in {verb.base for verb in STOCK.intransitive}


def drawn(kind, errors=1):
    drills = Drills(STOCK, Random(0))
    return [drills.pair({kind: 1}, errors) for _ in range(300)]


def changes(pair):
    words = (text.lower().rstrip(".?").split() for text in pair)
    return [(wrong, right) for wrong, right in zip(*words, strict=True) if wrong != right]


@pytest.mark.parametrize(
    ("kind", "slip"),
    [
        ("verb-agreement", ("steal", "steals")),
        ("demonstrative", ("these", "this")),
        ("participle", ("stole", "stolen")),
        ("reflexive", ("himself", "herself")),
    ],
)
def test_a_drill_has_one_wrong_word(kind, slip):
    found = [changes(pair) for pair in drawn(kind)]
    assert all(len(some) == 1 for some in found)
    assert [slip] in found


def test_the_right_side_agrees():
    rights = [pair.target.split() for kind in KINDS for pair in drawn(kind)]
    after = {(a, b) for a, b, *_ in rights}
    assert {("Anna", "has"), ("They", "have")} <= after
    assert not {("Anna", "have"), ("They", "has"), ("These", "teacher"), ("A", "expensive")} & after
    assert not any(words[0] == "Anna" and words[2:] == ["himself."] for words in rights)


def test_without_errors_both_sides_are_the_same():
    assert all(wrong == right for wrong, right in drawn("reflexive", 0))


def first_drills(folder, text, kinds):
    (folder / "train.txt").write_text("\n".join(text))
    source = Source(["train.txt"], 1, errors=1, drills=kinds)
    recipe = read_recipe(Path(__file__).parents[2] / "export/recipes/en-fluent.toml")
    data = TrainingData(replace(recipe, stages=[Stage("drills", 1, [source])]), folder)
    return list(islice(data.draw(source, Random(0)), 20))


def test_a_source_of_drills_gives_none_of_its_own_sentences(tmp_path):
    pairs = first_drills(tmp_path, TEXT, {"participle": 1})
    assert all(wrong != right and right not in TEXT for wrong, right in pairs)


@pytest.mark.parametrize(
    ("text", "kinds", "cause"),
    [
        (TEXT[:1], {"reflexive": 1}, "too little English"),
        (TEXT, {"rhyme": 1}, "no drill is called"),
    ],
)
def test_drills_that_cannot_be_made_are_refused(tmp_path, text, kinds, cause):
    with pytest.raises(InputError, match=cause):
        first_drills(tmp_path, text, kinds)
