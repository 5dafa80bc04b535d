import math
import shutil
from dataclasses import replace

import pytest

from support import marked_edit
from virgola.checks.language import FACTS, JUDGE, MODELS, Calibration, load_language
from virgola.checks.suggestion import Proposer, Suggestion
from virgola.engine.checker import Checker
from virgola.engine.findings import collect, rulings
from virgola.errors import ModelError
from virgola.prose.formats import PLAIN
from virgola.settings.profile import Profile
from virgola.settings.schema import Settings
from virgola.text.findings import first_fixes

BY_CONFIDENCE = (
    "sure = 0.9\nlikely = 0.5\n[weights]\nconfidence = 1\nrecurs = -2\n'splice.confidence' = 1"
)


def folder_with(path, **files):
    path.mkdir(exist_ok=True)
    for name in (FACTS, "words.txt"):
        shutil.copy(MODELS / "en" / name, path)
    for name, text in files.items():
        (path / f"{name}.toml").write_text(text)
    return path


@pytest.fixture(scope="module")
def reader(tmp_path_factory):
    return Checker(folders=[folder_with(tmp_path_factory.mktemp("en"), judge=BY_CONFIDENCE)])


def ruled(reader, marked, *proposals, **settings):
    edit, source = marked_edit(marked)
    document, profile = reader.read(source, PLAIN), Profile(Settings(**settings))
    plain = Suggestion("wrong-word", edit.span, 0, (edit,))
    results = {document.sentences[0].passage: tuple(replace(plain, **p) for p in proposals)}
    said = rulings(document.sentences[0], document, results, profile)
    return collect(document, results, profile).findings, [(r.verdict, r.reason) for r in said]


def test_only_a_sure_finding_is_applied(reader):
    text = "It is better [then>than] that."
    sure, said = ruled(reader, text, {"confidence": 0.95})
    assert (len(first_fixes(sure)), said) == (1, [("sure", "score 95%")])
    [likely], said = ruled(reader, text, {"confidence": 0.7})
    assert (likely.severity, first_fixes([likely]), said) == ("hint", [], [("likely", "score 70%")])
    assert ruled(reader, text, {"confidence": 0.4}) == (
        [],
        [("dropped", "score 40%, too low to show")],
    )


@pytest.mark.parametrize(("sensitivity", "shown"), [("low", 0), ("normal", 1), ("high", 2)])
def test_sensitivity_moves_what_is_shown_and_not_what_is_applied(reader, sensitivity, shown):
    found = [
        finding
        for confidence in (0.4, 0.6)
        for finding in ruled(
            reader,
            "It is better [then>than] that.",
            {"confidence": confidence},
            sensitivity=sensitivity,
        )[0]
    ]
    assert (len(found), first_fixes(found)) == (shown, [])


@pytest.mark.parametrize(
    ("marked", "settings", "cause"),
    [
        ("We saw [two>three] dogs.", {}, "vetoed (number)"),
        ("It is better [then>than] that.", {"disable": ("wrong-word",)}, "disabled"),
        ("It is better [then>than] that.", {"ignore": ("better then",)}, "ignores"),
    ],
)
def test_explain_says_what_stopped_a_proposal(reader, marked, settings, cause):
    findings, [(verdict, reason)] = ruled(reader, marked, {"confidence": 0.99}, **settings)
    assert (findings, verdict) == ([], "dropped")
    assert cause in reason


def test_the_splice_check_outdoes_the_model_on_a_comma(reader):
    splice = {"rule": "comma-splice", "confidence": 0.8, "proposer": Proposer.SPLICE}
    own = {"rule": "punctuation", "confidence": 0.99}
    findings, said = ruled(reader, "It rained[,>;] we left.", own, splice)
    assert [finding.rule for finding in findings] == ["comma-splice"]
    assert [verdict for verdict, _ in said] == ["likely", "dropped"]


def test_words_that_recur_are_a_habit(reader):
    more = " A free list is cheap. Each free list is short. We keep one free list."
    assert ruled(reader, "Take the [free>tree] list.", {"confidence": 0.9})[0]
    assert not ruled(reader, f"Take the [free>tree] list.{more}", {"confidence": 0.9})[0]


def test_a_folder_with_no_judge_goes_by_its_thresholds(tmp_path):
    reader = Checker(folders=[folder_with(tmp_path)])
    reader.languages["en"] = replace(
        reader.languages["en"], thresholds={"default": 0.6}, calibration=Calibration()
    )
    text = "It is better [then>than] that."
    assert [ruled(reader, text, {"confidence": c})[1][0][0] for c in (0.59, 0.61)] == [
        "dropped",
        "sure",
    ]


def test_calibration_keeps_the_order_and_the_ends():
    calibration = Calibration(0.5, {"tense": math.log(0.5)})
    chances = [calibration.chance("tense", confidence) for confidence in (0, 0.5, 0.8, 1)]
    assert chances == pytest.approx([0, 1 / 3, 0.5, 1])
    assert calibration.chance("article", 0.8) == 0.8


def test_a_broken_judge_is_named(tmp_path):
    reader = Checker(folders=[folder_with(tmp_path, judge="sure = 'yes'")])
    with pytest.raises(ModelError, match=JUDGE):
        ruled(reader, "It is better [then>than] that.", {"confidence": 0.9})


def test_each_edition_has_its_folder_and_open_serves_where_there_is_no_other(tmp_path):
    alone = load_language(folder_with(tmp_path / "alone", edition="edition = 'open'"))
    assert alone.in_edition("learner").folder == alone.in_edition("open").folder
    both = folder_with(tmp_path / "both", edition="edition = 'open'")
    folder_with(both / "learner", edition="edition = 'learner'\nterms = 'Not for work'")
    learner = load_language(both).in_edition("learner")
    assert (learner.folder, learner.terms) == (both / "learner", "Not for work")
    assert load_language(both).in_edition("open").folder == both


def test_weights_that_are_not_open_never_serve_as_open(tmp_path):
    with pytest.raises(ModelError, match="no open edition"):
        load_language(folder_with(tmp_path, edition="edition = 'learner'")).in_edition("open")
