"""Write the server's settings and formats into package.json, and its schema into the docs."""

import json
from pathlib import Path

from virgola.prose.formats import FORMATS
from virgola.settings.schema import json_schema

ROOT = Path(__file__).resolve().parents[2]


def generated() -> dict[Path, str]:
    path = ROOT / "vscode-client/package.json"
    manifest, schema = json.loads(path.read_bytes()), json_schema()
    manifest["contributes"]["configuration"][0]["properties"] = {
        f"virgola.{key}": value for key, value in schema["properties"].items() if key != "format"
    }
    languages = [name for format in FORMATS for name in format.language_ids.split()]
    manifest["activationEvents"] = [f"onLanguage:{name}" for name in languages]
    files = {path: manifest, ROOT / "docs/virgola.schema.json": schema}
    return {path: json.dumps(content, indent=2) + "\n" for path, content in files.items()}


if __name__ == "__main__":
    for target, text in generated().items():
        target.write_text(text)
