"""Download a backbone's file into the Hugging Face hub's cache, which other programs share.

The hub's own client starts a cut download afresh, so it is asked only where things are.
"""

from collections.abc import Callable
from pathlib import Path

import httpx
from filelock import FileLock
from huggingface_hub import constants, get_token
from huggingface_hub.file_download import repo_folder_name

from virgola.inference.manifest import Backbone

Advance = Callable[[int], None]
"""Told how many of a file's bytes are there."""


class DownloadError(Exception):
    """Its message is the cause, in a few words."""


def _repository(backbone: Backbone) -> Path:
    return Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=backbone.name, repo_type="model"))


def cached_path(backbone: Backbone, name: str) -> Path:
    return _repository(backbone) / "snapshots" / backbone.revision / name


def _receive(url: str, partial: Path, size: int, advance: Advance, token: str | None) -> None:
    """One request, for what `partial` lacks. The token goes only to a hub that asks for it."""
    start = partial.stat().st_size
    headers = {"Accept-Encoding": "identity"}
    headers |= {"Range": f"bytes={start}-"} if start else {}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
    with httpx.stream("GET", url, headers=headers, timeout=timeout, follow_redirects=True) as reply:
        if reply.status_code == httpx.codes.UNAUTHORIZED and not token and (token := get_token()):
            return _receive(url, partial, size, advance, token)
        if not reply.is_success:
            raise DownloadError(f"the hub answers {reply.status_code} {reply.reason_phrase}")
        done = start if reply.status_code == httpx.codes.PARTIAL_CONTENT else 0
        if done + int(reply.headers.get("Content-Length", size - done)) != size:
            raise DownloadError("the hub sends a file of another size")
        with partial.open("ab" if done else "wb") as file:
            for block in reply.iter_bytes():
                done += file.write(block[: size - done])
                advance(done)
                if done == size:
                    break
    return None


def _complete(url: str, partial: Path, size: int, advance: Advance) -> None:
    """Ask again after a cut or a stall, for as long as each request brings more."""
    partial.touch()
    while (had := partial.stat().st_size) < size:
        cause = "the hub's answer ends early"
        try:
            _receive(url, partial, size, advance, None)
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:  # Or an unusable proxy.
            cause = f"{type(error).__name__}: {error}"
        if partial.stat().st_size <= had:
            raise DownloadError(cause)


def download(backbone: Backbone, name: str, advance: Advance) -> None:
    """Put the intact file at `cached_path`. What has come is kept for the next call."""
    if constants.HF_HUB_OFFLINE:
        raise DownloadError("HF_HUB_OFFLINE is set")
    expected, repository = backbone.files[name], _repository(backbone)
    # Where the cache has symbolic links, it is the file behind the link that is replaced.
    target = cached_path(backbone, name).resolve()
    partial = repository / "blobs" / f"{expected.sha256}.incomplete"
    lock = repository.parent / ".locks" / repository.name / f"{expected.sha256}.lock"
    for path in (target, partial, lock):
        path.parent.mkdir(parents=True, exist_ok=True)
    url = f"{constants.ENDPOINT}/{backbone.name}/resolve/{backbone.revision}/{name}"
    with FileLock(lock):
        for orphan in partial.parent.glob(f"{expected.sha256}.*.incomplete"):
            orphan.unlink()
        if expected.is_at(target):
            return
        # The first try may have gone on from a part that was damaged.
        for _ in range(2):
            _complete(url, partial, expected.size, advance)
            if expected.is_at(partial):
                partial.replace(target)
                return
            partial.unlink()
    raise DownloadError("the hub sends a file with another hash")
