"""Time the readers on a document and on one ten times as long. No model runs."""

import json
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from virgola.cli.sources import read_text
from virgola.engine.includes import follow
from virgola.prose.formats import PLAIN, find_format, read_blocks

SENTENCE = "The river rose in the night, and part @ of the meadow was under water by dawn."
PARTS = {
    "a.adoc": f"== Part @\n\n*Note* <<a,this>>. {SENTENCE}\n\n----\nf(@)\n----\n\n* {SENTENCE}\n\n",
    "a.org": f"* Part @\n/Note/ [[a][this]]. {SENTENCE}\n#+begin_src c\n@\n#+end_src\n| a |\n",
    "a.ipynb": f"# Part @\n\n*Note* [this](#Part-@). {SENTENCE}\n",
    "a.md": f'# Part @\n\n![A map](a "A map") {SENTENCE}\n\n!!! note "Note"\n    {SENTENCE}\n\n',
    "a.tex": f"\\begin{{frame}}{{Part @}}\n\\item[Note] {SENTENCE}\n\\end{{frame}}\n",
    "a.jsx": f'const a@ = <p title="Part @"><b>Note</b> {{a}}. {SENTENCE}</p>;\n',
    "a.php": f"<?php f(@); ?>\n<p><b>Note</b> <?= $a ?>. {SENTENCE}</p>\n",
}
USUAL_SIZE = 20_000


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def reading(name: str, size: int) -> float:
    parts = [PARTS[name].replace("@", str(n)) for n in range(size // len(PARTS[name]))]
    cells = [{"cell_type": "markdown", "source": part.splitlines(True)} for part in parts]
    source = json.dumps({"cells": cells}) if name == "a.ipynb" else "".join(parts)
    return seconds(partial(read_blocks, source, find_format(Path(name)) or PLAIN))


def following(files: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        main = Path(folder, "main.tex")
        main.write_text("".join(f"\\input{{{n}}}\n" for n in range(files)))
        for n in range(files):
            Path(folder, f"{n}.tex").write_text(SENTENCE)
        return seconds(partial(follow, [main], read_text, lambda _: False))


def main() -> None:
    for name in PARTS:
        reading(name, USUAL_SIZE // 100)  # This imports the reader.
        usual, tenfold = reading(name, USUAL_SIZE), reading(name, 10 * USUAL_SIZE)
        print(f"{name}: {usual:.3f} s, and {tenfold / usual:.1f} times that at ten times the size")
    print(f"100 included files: {following(100):.3f} s, and 1,000: {following(1_000):.3f} s")


if __name__ == "__main__":
    main()
