import tomllib

import pytest

from support import RIGHT, WRONG
from virgola.text.edits import Edit, apply_edits
from virgola_export.cli import main
from virgola_export.fit.calibration import Sample, fitted
from virgola_export.scoring.aligned import AlignedScorer
from virgola_export.scoring.max_match import best_edits
from virgola_export.scoring.splice_paper import VARIANTS, paper_model, repairs

SEVEN_COMMAS = (
    "Di solito, chi scrive senza conoscere le fasi della scrittura, scrive di getto, seguendo i "
    "propri ragionamenti senza un ordine, così facendo, rischia di non scrivere un testo idoneo e "
    "fluente, dobbiamo essere attenti alle punteggiature, non scrivere le frasi molto lunghe e "
    "dividere in modo adeguato i capoversi."
)
"""The example in section 6 of Puccinelli, Demartini and D'Aoust (2019), CC BY 4.0."""


def test_the_papers_method_repairs_its_example_as_printed():
    printed = SEVEN_COMMAS.replace(", così", ". Così").replace(", dobbiamo", ". Dobbiamo")
    assert apply_edits(SEVEN_COMMAS, repairs(paper_model(), "filtered", SEVEN_COMMAS)) == printed


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_can_be_scored(variant, tmp_path, capsys):
    """Without the filter, BERT puts a word for this sound comma."""
    sound = "Di solito, mangio a casa."
    (tmp_path / "it.tsv").write_text(f"{sound}\t{sound}\n")
    assert main(["score", "--splice-variant", variant, str(tmp_path / "it.tsv")]) == 0
    assert f"{int(variant == 'filtered')} of 1 sound ones" in capsys.readouterr().out


def test_a_splice_counts_whichever_sound_repair_it_gets(tmp_path, capsys):
    (tmp_path / "en.tsv").write_text(
        "The ferry is late, we will have to wait.\tThe ferry is late; we will have to wait.\n"
        "When it rains, we stay in.\tWhen it rains, we stay in.\n"
        "If it rains, we stay in.\tIf it rains. We stay in.\n"
    )
    assert main(["score", "--splices", str(tmp_path / "en.tsv")]) == 0
    assert "1 of 2 spliced sentences repaired, 1 of 1 sound" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("by_character", "source", "target", "expected"),
    [
        (True, "它虽然不贵", "虽然它不贵", {(0, 3, "虽 然 它")}),
        (True, "我带眼镜了", "我戴眼镜", {(1, 2, "戴"), (4, 5, "")}),
        (True, "他是生", "他是大学生", {(2, 2, "大 学")}),
        (False, "un altra uomo", "un altro uomo", {(1, 2, "altro")}),
        (False, "la casa bello", "le case belle", {(0, 1, "le"), (1, 2, "case"), (2, 3, "belle")}),
        (False, "a l'uomo", "all'uomo", {(0, 2, "all'")}),
    ],
)
def test_corrections_are_found_by_alignment(by_character, source, target, expected, tmp_path):
    (tmp_path / "a.tsv").write_text(f"{source}\t{target}\n", encoding="utf-8")
    scorer = AlignedScorer(by_character)
    [item] = scorer.read(tmp_path / "a.tsv")
    assert item.references == [expected]
    assert scorer.hypothesis(item, [Edit(0, len(source), target)]) == expected


@pytest.mark.needs(module="en_core_web_sm")
def test_errant_counts_hits_false_alarms_and_misses(tmp_path, capsys):
    def edit(span, correction):
        return f"A {span}|||R:OTHER|||{correction}|||REQUIRED|||-NONE-|||0\n"

    (tmp_path / "dev.m2").write_text(
        f"S She have two well - made bicycles .\n{edit('1 2', 'has')}\n"
        "S We ca n't see an fox .\nA -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0\n\n"
        f"S The sun is warm .\n{edit('3 4', 'hot')}\n"
    )
    assert main(["score", "--errors", str(tmp_path / "dev.m2")]) == 0
    printed = capsys.readouterr().out
    assert "TP 1  FP 1  FN 1  P 50.0  R 50.0  F0.5 50.0" in printed
    assert "false alarm\tDET\tWe ca n't see [an > a] fox ." in printed
    assert "missed\tADJ\tThe sun is [warm > hot] ." in printed
    assert "VERB:SVA    TP 1  FP 0  FN 0" in printed


@pytest.mark.parametrize(
    ("source", "target", "reference", "expected"),
    [
        ("with word .", "with a word .", {(1, 2, "a word")}, {(1, 2, "a word")}),
        ("with word .", "with a word .", {(1, 1, "a")}, {(1, 1, "a")}),
        ("a b c d", "a x y d", {(1, 2, "x")}, {(1, 2, "x"), (2, 3, "y")}),
        ("a b c", "x b y", set(), {(0, 3, "x b y")}),
        ("a b c d e", "x b c d y", {(0, 1, "x"), (4, 5, "y")}, {(0, 1, "x"), (4, 5, "y")}),
        ("the the cat", "the cat", {(0, 1, "")}, {(0, 1, "")}),
        ("the the cat", "the cat", {(1, 2, "")}, {(1, 2, "")}),
        ("a b", "a b", {(0, 1, "x")}, set()),
    ],
)
def test_max_match_cuts_changes_to_suit_the_reference(source, target, reference, expected):
    assert best_edits(source.split(), target.split(), reference) == expected


def test_minimal_pairs_count_flags_on_either_side(tmp_path, capsys):
    (tmp_path / "a.tsv").write_text(f"{WRONG}\t{RIGHT}\n{RIGHT}\t{RIGHT}\n")
    assert main(["score", "--minimal-pairs", str(tmp_path / "a.tsv")]) == 0
    assert "50.0% of bad sentences flagged, 100.0% of good ones" in capsys.readouterr().out


def test_calibration_finds_how_often_each_rule_is_right():
    shares = {("tense", 0.5): 20, ("tense", 0.8): 50, ("article", 0.5): 50, ("article", 0.8): 80}
    calibration = fitted(
        [Sample(*key, i % 100 < n) for key, n in shares.items() for i in range(1000)]
    )
    assert [100 * calibration.chance(*key) for key in shares] == pytest.approx(
        [*shares.values()], abs=1
    )


def test_calibrate_prints_a_table_for_the_languages_facts(tmp_path, capsys):
    (tmp_path / "a.tsv").write_text(f"{WRONG}\t{RIGHT}\nI want go home now.\tI go home now.\n")
    assert main(["calibrate", str(tmp_path / "a.tsv")]) == 0
    intercepts = tomllib.loads(capsys.readouterr().out)["calibration"]["intercepts"]
    assert intercepts["agreement"] > intercepts["missing-word"]
