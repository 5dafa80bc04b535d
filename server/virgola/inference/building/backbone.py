"""Fetch a backbone's files from the Hugging Face hub or a folder, and check their hashes."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from huggingface_hub import (
    constants,
    get_session,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.utils.tqdm import disable_progress_bars

from virgola.errors import ModelError
from virgola.inference.manifest import Backbone, sha256
from virgola.inference.progress import Report

_PATIENCE_SECONDS = 30


@contextmanager
def _reporting(backbone: Backbone, report: Report) -> Iterator[None]:
    """The hub client has no progress callback, so watch its partial files grow."""
    blobs = Path(constants.HF_HUB_CACHE, "--".join(["models", *backbone.name.split("/")]), "blobs")
    total = sum(file.size for file in backbone.files.values())
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(0.25):
            with suppress(FileNotFoundError):
                if done := sum(path.stat().st_size for path in blobs.glob("*.incomplete")):
                    report(
                        f"Downloading {backbone.name} ({total // 10**6} MB)", min(done / total, 1)
                    )

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()


def _download(backbone: Backbone, name: str, again: bool, command: str) -> Path:
    disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        if again or not try_to_load_from_cache(backbone.name, name, revision=backbone.revision):
            # With no network this fails at once, where the download would retry for half a minute.
            get_session().head(
                hf_hub_url(backbone.name, name, revision=backbone.revision),
                timeout=_PATIENCE_SECONDS,
            )
        path = hf_hub_download(
            backbone.name, name, revision=backbone.revision, force_download=again
        )
    except Exception as error:  # The client raises its HTTP library's errors as well as its own.
        trouble = (
            "is damaged and could not be downloaded again" if again else "could not be downloaded"
        )
        raise ModelError(
            f"The model {backbone.name} {trouble} ({type(error).__name__}). Connect to the network "
            f"and run `{command}`, or copy its {' and '.join(backbone.files)} into a folder "
            f"and run `{command} --from FOLDER`."
        ) from error
    return Path(path)


def fetch_backbone(
    backbone: Backbone, folder: Path | None, report: Report, command: str
) -> dict[str, Path]:
    """The path of each of the backbone's files. An error advises the user to run `command`."""
    paths = {}
    with _reporting(backbone, report):
        for name, expected in backbone.files.items():
            path = folder / name if folder else _download(backbone, name, False, command)
            intact = path.is_file() and sha256(path) == expected.sha256
            if not intact and not folder:
                intact = sha256(path := _download(backbone, name, True, command)) == expected.sha256
            if not intact:
                raise ModelError(
                    f"{path} is missing, or is not the {name} of {backbone.name} at revision "
                    f"{backbone.revision}. Fetch it, and run `{command} --from FOLDER`."
                )
            paths[name] = path
    return paths
