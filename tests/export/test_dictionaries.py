import pytest

from virgola.checks.dictionary import HOMOPHONES
from virgola.checks.language import MODELS
from virgola_export.cli import main


@pytest.mark.parametrize(("code", "alike"), [("zh", {"在", "再"}), ("ja", {"対象", "対称"})])
def test_the_homophones_can_be_made_again(tmp_path, code, alike):
    main(["dictionary", code, "--out", str(tmp_path)])
    for folder in (tmp_path, MODELS / code):
        lines = (folder / HOMOPHONES).read_text(encoding="utf-8").splitlines()
        assert any(alike <= {*line.split()} for line in lines)
