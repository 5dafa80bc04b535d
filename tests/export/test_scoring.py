import pytest

from virgola.text.edits import Edit, apply_edits
from virgola_export.cli import main
from virgola_export.scoring.aligned import AlignedScorer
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


def test_errant_counts_hits_false_alarms_and_misses(tmp_path, capsys):
    def edit(span, correction):
        return f"A {span}|||R:OTHER|||{correction}|||REQUIRED|||-NONE-|||0\n"

    (tmp_path / "dev.m2").write_text(
        f"S She have two well - made bicycles .\n{edit('1 2', 'has')}\n"
        "S We ca n't see an fox .\nA -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0\n\n"
        f"S The sun is warm .\n{edit('3 4', 'hot')}\n"
    )
    assert main(["score", str(tmp_path / "dev.m2")]) == 0
    assert "TP 1  FP 1  FN 1  P 50.0  R 50.0  F0.5 50.0" in capsys.readouterr().out
