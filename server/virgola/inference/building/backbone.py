"""Fetch a backbone's files from the Hugging Face hub or a folder, and check their hashes."""

from functools import cache
from pathlib import Path

from virgola.errors import ModelError
from virgola.inference.building.hub import DownloadError, cached_path, download
from virgola.inference.manifest import Backbone
from virgola.inference.progress import Report


def missing_bytes(backbone: Backbone) -> int:
    """The size of the files that the hub's cache lacks."""
    files = backbone.files.items()
    return sum(file.size for name, file in files if not cached_path(backbone, name).is_file())


def _from_folder(backbone: Backbone, folder: Path, command: str) -> dict[str, Path]:
    for name, expected in backbone.files.items():
        if not expected.is_at(folder / name):
            raise ModelError(
                f"{folder / name} is missing, or is not the {name} of {backbone.name} at revision "
                f"{backbone.revision}. Fetch it, and run `{command} --from FOLDER`."
            )
    return {name: folder / name for name in backbone.files}


def _from_hub(backbone: Backbone, report: Report, command: str) -> dict[str, Path]:
    paths = {name: cached_path(backbone, name) for name in backbone.files}
    total, before = sum(file.size for file in backbone.files.values()), 0

    @cache
    def tell(percent: int) -> None:
        report(f"Downloading {backbone.name} ({total // 10**6} MB)", percent / 100)

    def advance(done: int) -> None:
        tell(100 * (before + done) // total)

    for name, expected in backbone.files.items():
        try:
            if not expected.is_at(paths[name]):
                download(backbone, name, advance)
        except DownloadError as error:
            trouble = "is damaged and " * paths[name].exists() + "could not be downloaded"
            raise ModelError(
                f"The model {backbone.name} {trouble} ({error}). Connect to the network and run "
                f"`{command}`, or copy its {' and '.join(backbone.files)} into a folder and run "
                f"`{command} --from FOLDER`."
            ) from error
        except OSError as error:
            raise ModelError(
                f"The model {backbone.name} cannot be stored in {paths[name].parents[3]} "
                f"({error.strerror}). Make room there, or set HF_HUB_CACHE to another folder, and "
                f"run `{command}`."
            ) from error
        before += expected.size
    return paths


def fetch_backbone(
    backbone: Backbone, folder: Path | None, report: Report, command: str
) -> dict[str, Path]:
    """The path of each of the backbone's files. An error advises the user to run `command`."""
    if folder:
        return _from_folder(backbone, folder, command)
    return _from_hub(backbone, report, command)
