"""The cache of models that are ready to run, filled on first use."""

import hashlib
import json
import logging
import shlex
import shutil
import tomllib
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from virgola.errors import ModelError
from virgola.files import cache_folder
from virgola.inference.manifest import BACKBONE_WEIGHTS, TOKENIZER, Manifest, sha256
from virgola.inference.progress import Report, quietly

__all__ = [
    "BACKBONE_WEIGHTS",
    "SPLICE",
    "TOKENIZER",
    "check_files",
    "download_size",
    "is_prepared",
    "kept",
    "prepared",
]

SPLICE = "splice"
"""Inside a model folder: another, whose masked language model chooses the repairs of splices."""

_SHIPPED = Path(__file__).parents[1] / "models"
_CHECKSUMS, _STAMPS = "checksums.json", "stamps.json"
_LAYOUT = 2
"""Raise this when `assemble` writes something different, so that caches are made again."""

log = logging.getLogger(__name__)


def _checksums(folder: Path) -> dict[str, int]:
    """CRC-32 rather than SHA-256: this looks only for damage."""
    sums = {}
    for path in folder.iterdir():
        if path.name not in (_CHECKSUMS, _STAMPS):
            sums[path.name] = 0
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    sums[path.name] = zlib.crc32(block, sums[path.name])
    return sums


def _stamps(folder: Path) -> str:
    found = ((path.name, path.stat()) for path in folder.iterdir() if path.name != _STAMPS)
    return json.dumps(sorted((name, stat.st_size, stat.st_mtime_ns) for name, stat in found))


def _is_intact(folder: Path) -> bool:
    """Files that nothing has touched since they were made are not read through at every start."""
    with suppress(OSError):
        if (folder / _STAMPS).read_bytes() == _stamps(folder).encode():
            return True
    try:
        return bool(json.loads((folder / _CHECKSUMS).read_bytes()) == _checksums(folder))
    except (OSError, ValueError):
        return False


def _command(package: Path) -> str:
    """What to run to fetch this model, which may lie inside its language's folder."""
    for folder in (package, *package.parents):
        with suppress(OSError, ValueError, KeyError):
            code = tomllib.loads((folder / "language.toml").read_text("utf-8-sig"))["code"]
            own = f" --model {shlex.quote(str(folder))}" * (not folder.is_relative_to(_SHIPPED))
            return "virgola download" + f" {code}" * (code != "en") + own
    return "virgola download"


def check_files(package: Path, manifest: Manifest) -> None:
    for name, expected in manifest.files.items():
        if not (package / name).is_file() or sha256(package / name) != expected:
            raise ModelError(f"{package / name} is missing or damaged. Install the model again.")


def _make(target: Path, fill: Callable[[Path], None]) -> None:
    unfinished = target.with_suffix(".partial")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir()
    try:
        fill(unfinished)
        (unfinished / _CHECKSUMS).write_text(json.dumps(_checksums(unfinished)))
        (unfinished / _STAMPS).write_text(_stamps(unfinished))
        shutil.rmtree(target, ignore_errors=True)
        unfinished.rename(target)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def kept(target: Path, fill: Callable[[Path], None]) -> Path:
    """A folder of the cache, filled anew if it is missing or damaged. Raises OSError."""
    if _is_intact(target):
        return target
    from filelock import FileLock  # Slow to import, and needed on first use alone.

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not _is_intact(target):
            if target.exists():
                log.info("the cached model in %s is damaged, and is being made again", target)
            _make(target, fill)
    return target


def _place(manifest: Manifest, precision: str) -> Path:
    key = hashlib.sha256(f"{_LAYOUT}{manifest.to_json()}".encode()).hexdigest()[:16]
    return cache_folder() / "models" / f"{key}-{precision}"


def is_prepared(package: Path, precision: str) -> bool:
    return _is_intact(_place(Manifest.read(package), precision))


def download_size(package: Path, precision: str) -> int:
    """The bytes that `prepared` would fetch from the hub. This asks no network."""
    if is_prepared(package, precision):
        return 0
    from virgola.inference.building.backbone import missing_bytes

    return missing_bytes(Manifest.read(package).backbone)


def prepared(
    package: Path, precision: str, report: Report = quietly, source: Path | None = None
) -> Path:
    """The folder of runnable graphs for the model in `package`, made if missing or damaged.

    `precision` is int8, fp16 or fp32. The backbone comes from the folder `source` if one is given,
    and otherwise from the hub.
    """
    manifest = Manifest.read(package)
    target = _place(manifest, precision)

    def fill(folder: Path) -> None:
        from virgola.inference.building.backbone import fetch_backbone
        from virgola.inference.building.folder import build

        check_files(package, manifest)
        report(f"Fetching {manifest.backbone.name}", 0)
        backbone = fetch_backbone(manifest.backbone, source, report, _command(package))
        report("Preparing the model for this machine", 1)
        build(package, manifest, backbone, precision, folder)

    try:
        return kept(target, fill)
    except OSError as error:
        raise ModelError(
            f"The model cannot be stored in {target.parent} ({error.strerror}). Make room there, "
            f"or set VIRGOLA_CACHE_DIR to another folder, and run `{_command(package)}`."
        ) from error
