from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from virgola.errors import InputError
from virgola.inference.offsets import LABELS, offset_label
from virgola_export.data.corpora import Pair, read_pairs
from virgola_export.data.detokenise import detokenise
from virgola_export.data.examples import TrainingData
from virgola_export.data.labels import GENERATE, decoder_steps, position_offsets
from virgola_export.data.noise import Noise
from virgola_export.recipe import NoiseRecipe, Source, Stage, read_recipe

N = None
RECIPES = Path(__file__).parents[2] / "export/recipes"


def test_labels_of_figure_4a():
    offsets = position_offsets("他可能似乎四年前开始带眼镜。", "他似乎四年前开始戴眼镜。")
    assert offsets == [0, N, N, -2, -2, -2, -2, -2, -2, -2, N, -2, -2, -2]


def test_labels_of_figure_4b():
    offsets = position_offsets("大学生活对我好奇。", "我对大学生活感到好奇。")
    assert offsets == [2, 2, 2, 2, -3, -5, 2, 2, 2]
    assert [LABELS[offset_label(offset)] for offset in offsets[3:6]] == ["+2", "-3", "other"]


def test_one_word_of_a_doubled_pair_has_to_go():
    assert position_offsets(["the", "the", "end"], ["the", "end"]) == [0, N, -1]


@given(*[st.text("abc", max_size=8)] * 2, st.sampled_from([range(0), range(-5, 8)]))
def test_the_decoders_steps_rebuild_the_target(source, target, reach):
    source, target = f"<{source}>", f"<{target}>"
    steps, written, cursor = decoder_steps(source, target, reach), "<", 1
    for token, seen, jump in zip(target[1:], steps.cursor, steps.jump, strict=True):
        assert seen == cursor
        assert jump != GENERATE or reach or token != source[cursor]
        written += token if jump == GENERATE else source[cursor + jump]
        cursor += jump + 1
    assert (written, cursor) == (target, len(source))


def test_words_that_change_places_are_copied_by_a_jump_back():
    assert decoder_steps("<abcde>", "<adbce>", range(-4, 8)).jump == [0, 2, -3, 0, 1, 0]
    assert GENERATE in decoder_steps("<abcde>", "<adbce>", range(-2, 8)).jump


def test_detokenising():
    tokens = "She said , \" I ca n't pay $ 5 for the boys ' well - made ( red ) hat . \""
    assert (
        detokenise(tokens.split())
        == "She said, \"I can't pay $5 for the boys' well-made (red) hat.\""
    )


def test_m2_pairs_come_with_their_spelling_mended(tmp_path):
    tail = "|||REQUIRED|||-NONE-|||0"
    (tmp_path / "a.m2").write_text(
        f"S He go hom .\nA 1 2|||R:VERB|||goes{tail}\nA 2 3|||R:SPELL|||home{tail}\n"
    )
    assert list(read_pairs(tmp_path / "a.m2")) == [Pair("He go home.", "He goes home.")]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("counted", "It's walks at the park."),
        ("confusable", "It's walks in a park."),
        ("verb-form", "It's walked in the park."),
        ("governed", "It's walks in the parks."),
        ("verb-agreement", "It's walk in the park."),
        ("dropped", "It's walks in park."),
        ("doubled", "It's walks in the the park."),
        ("swapped", "It's walks the in park."),
        ("apostrophe", "Its walks in the park."),
        ("paper", "It's walks in \ufffd park."),
    ],
)
def test_each_kind_of_noise_makes_its_error(kind, expected):
    recipe = NoiseRecipe(
        {kind: 1}, confusables=["the/a"], function_words="the", governors={"NOUN": "the"}
    )
    noise, random = Noise(recipe, [Pair("at it", "in it")] * 2, ["walked parks"] * 2), Random(0)
    assert expected in {noise.corrupt("It's walks in the park.", random) for _ in range(200)}


def test_a_splice_keeps_the_capital_of_a_name():
    noise = Noise(NoiseRecipe({}), [], ["so we met Ada"])
    assert noise.splice("It rained.", "We left.") == ("It rained, we left.", "It rained. We left.")
    assert noise.splice("It rained.", "Ada left.").source == "It rained, Ada left."


def drawn(folder, **source):
    (folder / "clean.txt").write_text("It is warm.\nShe hurt herself.\nThey saw themselves.\n")
    source = Source(["clean.txt"], 1, errors=2, **source)
    recipe = replace(read_recipe(RECIPES / "en-fluent.toml"), stages=[Stage("only", 1, [source])])
    return list(islice(TrainingData(recipe, folder).draw(source, Random(0)), 40))


def test_a_source_with_its_own_noise_keeps_to_sentences_with_a_place_for_it(tmp_path):
    pairs = drawn(tmp_path, weights={"reflexive": 1})
    assert {pair.target for pair in pairs} == {"She hurt herself.", "They saw themselves."}
    assert {pair.source.rsplit(" ", 1)[0] for pair in pairs} == {"She hurt", "They saw"}
    assert {pair.target for pair in drawn(tmp_path, containing="w[a-z]+m")} == {"It is warm."}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ({"weights": {"demonstrative": 1}}, "no sentence to use"),
        ({"weights": {"reflex": 1}}, "no noise is called reflex"),
        ({"containing": "("}, "missing \\)"),
    ],
)
def test_a_source_that_can_give_nothing_is_refused(tmp_path, source, cause):
    with pytest.raises(InputError, match=cause):
        drawn(tmp_path, **source)


def test_the_recipes_are_valid():
    recipes = [*map(read_recipe, RECIPES.glob("*.toml"))]
    assert {recipe.language for recipe in recipes} == {"en", "it", "ja", "zh"}


def test_a_recipe_takes_what_it_lacks_from_the_one_it_extends():
    base, continued = (read_recipe(RECIPES / name) for name in ("zh.toml", "zh-learner.toml"))
    assert continued.noise == base.noise
    assert continued.stages != base.stages


@pytest.mark.parametrize(
    ("language", "kind", "right", "wrong"),
    [
        ("en", "auxiliary", "The dogs aren't here.", "The dogs isn't here."),
        ("en", "demonstrative", "I like these old dogs.", "I like this old dogs."),
        ("en", "demonstrative", "I like that red door.", "I like that red doors."),
        ("en", "reflexive", "They hurt themselves.", "They hurt himself."),
        ("en", "participle", "We have gone home.", "We have went home."),
        ("en", "participle", "She wore a hat.", "She worn a hat."),
        ("ja", "learner", "駅に着いた。", "駅で着いた。"),
        ("it", "agreement", "La casa è rossa.", "La casa è rosso."),
        ("it", "article", "Lo zaino pesa.", "Il zaino pesa."),
        ("it", "auxiliary", "Maria è andata via.", "Maria ha andato via."),
        ("it", "unfused", "Vive nella casa.", "Vive in la casa."),
        ("it", "preposition", "Vado a Roma.", "Vado in Roma."),
        ("it", "accent", "Lui è qui.", "Lui e qui."),
        ("it", "apostrophe", "Ha un amico.", "Ha un'amico."),
        ("it", "consonants", "Ecco la palla.", "Ecco la pala."),
        ("zh", "de", "他跑得很快。", "他跑的很快。"),
        ("zh", "le", "我买了书。", "我买书。"),
        ("zh", "measure", "我有一本书。", "我有一个书。"),
        ("zh", "moved", "我也喜欢茶。", "我喜欢也茶。"),
        ("ja", "particle", "学校に行く。", "学校を行く。"),
        ("ja", "conjugation", "本を読みます。", "本を読むます。"),
        ("ja", "adjective", "高い山です。", "高いな山です。"),
        ("ja", "conversion", "機会がある。", "機械がある。"),
    ],
)
def test_noise_imitates_the_writers_of_each_language(language, kind, right, wrong):
    recipe = replace(read_recipe(RECIPES / f"{language}.toml").noise, weights={kind: 1})
    noise, random = Noise(recipe, [], [right, wrong] * 3, language), Random(0)
    assert wrong in {noise.corrupt(right, random) for _ in range(200)}
