"""The manifest of a model folder: its format, its backbone, and the hash of every file."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

import cattrs

from virgola.errors import ModelError

FORMAT = 4
"""Up to format 3 the cursor never goes back. In format 2 the heads of a screen see each token
alone, and format 1 has no screen."""
MANIFEST = "manifest.json"
TRAINED = "weights.safetensors"
SCREEN = "screen.safetensors"
TOKENIZER, BACKBONE_WEIGHTS = "tokenizer.json", "model.safetensors"
"""The files of a backbone."""


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class RemoteFile:
    sha256: str
    size: int

    def is_at(self, path: Path) -> bool:
        return path.is_file() and sha256(path) == self.sha256


@dataclass(frozen=True)
class Backbone:
    name: str
    revision: str
    files: dict[str, RemoteFile]


@dataclass(frozen=True)
class Manifest:
    format: int
    backbone: Backbone
    files: dict[str, str]
    """The SHA-256 of the graphs and the trained weights."""

    @staticmethod
    def read(folder: Path) -> "Manifest":
        path = folder / MANIFEST
        try:
            table = json.loads(path.read_bytes())
            if table["format"] > FORMAT:
                raise ModelError(f"{path} has format {table['format']}. Upgrade Virgola to use it.")
            return cattrs.structure(table, Manifest)
        except (OSError, ValueError, LookupError, TypeError, cattrs.BaseValidationError) as error:
            raise ModelError(
                f"{path} cannot be read ({error}). Install the model again."
            ) from error

    def with_file(self, path: Path) -> "Manifest":
        return Manifest(FORMAT, self.backbone, self.files | {path.name: sha256(path)})

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"
