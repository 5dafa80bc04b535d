import json


def notebook(markdown="", code="", output="", language="python", **dumping):
    """The JSON of a Markdown cell and then a code cell, as Jupyter saves them."""
    outputs = [{"output_type": "stream", "name": "stdout", "text": [output]}]
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": markdown.splitlines(True)},
        {"cell_type": "code", "metadata": {}, "outputs": outputs, "source": code.splitlines(True)},
    ]
    content = {"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4}
    return json.dumps(content, **{"indent": 1, "ensure_ascii": False} | dumping) + "\n"
