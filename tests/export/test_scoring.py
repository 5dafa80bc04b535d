import pytest

from virgola_export.cli import main
from virgola_export.scoring.splice_paper import VARIANTS, paper_model, repair

SEVEN_COMMAS = (
    "Di solito, chi scrive senza conoscere le fasi della scrittura, scrive di getto, seguendo i "
    "propri ragionamenti senza un ordine, così facendo, rischia di non scrivere un testo idoneo e "
    "fluente, dobbiamo essere attenti alle punteggiature, non scrivere le frasi molto lunghe e "
    "dividere in modo adeguato i capoversi."
)
"""The example in section 6 of Puccinelli, Demartini and D'Aoust (2019), CC BY 4.0."""


def test_the_papers_method_repairs_its_example_as_printed():
    printed = SEVEN_COMMAS.replace(", così", ". Così").replace(", dobbiamo", ". Dobbiamo")
    assert repair(paper_model(), "filtered", SEVEN_COMMAS) == printed


@pytest.mark.parametrize("variant", VARIANTS)
def test_each_variant_can_be_scored(variant, tmp_path, capsys):
    """Without the filter, BERT puts a word for this sound comma."""
    sound = "Di solito, mangio a casa."
    (tmp_path / "it.tsv").write_text(f"{sound}\t{sound}\n")
    assert main(["score", "--splice-variant", variant, str(tmp_path / "it.tsv")]) == 0
    assert f"{variant}:  {int(variant == 'filtered')} of 1 " in capsys.readouterr().out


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
