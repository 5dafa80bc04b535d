"""`virgola doctor`: what is installed, where the models run, and which settings hold here."""

import json
import platform
from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from virgola import __version__
from virgola.checks.language import Language
from virgola.cli.options import Options
from virgola.cli.status import CLEAN, COULD_NOT_CHECK
from virgola.engine.checker import known_languages, own_models
from virgola.engine.models import ModelKey
from virgola.errors import ModelError, StorageError
from virgola.files import cache_folder
from virgola.inference.cuda import why_not_cuda
from virgola.inference.manifest import Manifest
from virgola.inference.sessions import Hardware
from virgola.inference.store import check_files
from virgola.inference.trial import compare
from virgola.prose.latex_macros import Macros
from virgola.settings.profile import Profile
from virgola.settings.schema import Override, Settings, json_schema, overlaid
from virgola.settings.store import Store
from virgola.text.characters import printable

_PACKAGES = ("onnxruntime", "onnxruntime-gpu", "onnx", "tokenizers", "huggingface-hub", "pygls")
_TIMED_SENTENCES = 100


class _Problem(str):
    """A line that tells of something to mend."""


def _versions() -> Iterator[str]:
    yield f"virgola {__version__}"
    yield f"Python {platform.python_version()} on {platform.platform()}"
    installed = {}
    for name in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            installed[name] = metadata.version(name)
    yield ", ".join(f"{name} {version}" for name, version in installed.items())
    if {"onnxruntime", "onnxruntime-gpu"} <= installed.keys():
        yield _Problem(
            "Two builds of ONNX Runtime have overwritten each other's files. Uninstall both, and "
            "install Virgola again."
        )


def _device(hardware: Hardware) -> Iterator[str]:
    try:
        if hardware.uses_cuda():
            yield "CUDA in fp16, as a test runs on it."
        else:
            why = "the `device` setting says so" if hardware.device == "cpu" else why_not_cuda()
            yield f"CPU in int8 with {hardware.cores} threads, as {why}."
    except ModelError as error:
        yield _Problem(error)


def _model(language: Language, edition: str, hardware: Hardware) -> Iterator[str]:
    key = ModelKey.of(language, edition, hardware)
    for package in key.packages:
        check_files(package, Manifest.read(package))
    if size := key.download_size():
        state = f"{size / 1e6:.0f} MB to download, by `virgola download {language.code}`"
    else:
        state = "ready" if key.is_prepared() else "downloaded, and prepared at its first use"
    yield f"{language.name}: {state}"
    yield f"  Edition: {key.language.edition or 'not stated'}, in {key.folder}"
    yield f"  Terms: {key.language.terms}"
    if not size and hardware.uses_cuda():
        comparison = compare(key.folder, hardware, _TIMED_SENTENCES)
        yield f"  {comparison}"
        if not comparison.agrees:
            yield _Problem("CUDA's results cannot be trusted here. Set `device` to cpu.")


def _models(folders: list[Path], settings: Settings) -> Iterator[str]:
    yield f"The cache is {cache_folder()}."
    # That CUDA is demanded and does not run has been said, and need not hide the models' states.
    hardware = Hardware("cpu" if settings.device == "cpu" else "auto", settings.threads)
    try:
        languages = known_languages(own_models(folders))
    except ModelError as error:
        yield _Problem(error)
        languages = known_languages([])
    for language in languages.values():
        try:
            yield from _model(language, settings.edition, hardware)
        except ModelError as error:
            yield _Problem(f"{language.name}: {error}")


def _keys_set(store: Store) -> list[str]:
    """Those to which its file gives a value that is used."""

    def is_used(key: str, value: object) -> bool:
        settings, problems = overlaid(Settings(), {key: value}, "")
        return not problems or settings != Settings()

    with suppress(StorageError):
        if isinstance(table := store.settings(), Mapping):
            return [key for key, value in table.items() if is_used(key, value)]
    return []


def _as_written(value: object, kind: str) -> str:
    if isinstance(value, Macros):
        value = value._asdict()
    elif kind == "object" and isinstance(value, tuple):
        value = dict(value)
    elif isinstance(value, tuple):
        value = [{"paths": v.paths, **v.table} if isinstance(v, Override) else v for v in value]
    return json.dumps(value, ensure_ascii=False, default=str)


def _settings(profile: Profile, options: Options) -> Iterator[str]:
    stores = [Store.of_user(), *filter(None, [profile.project])]
    for owner, store in zip(("Your", "The project's"), stores, strict=False):
        yield f"{owner} settings: {store.config}" + " (no such file)" * (not store.config.is_file())
        yield f"{owner} words and ignores: {store.data}"
    yield f"Words: {len(profile.words)}. Ignores: {len(profile.ignores)}."
    origins = {str(store.config): _keys_set(store) for store in stores}
    origins["--edition"] = ["edition"] if options.edition else []
    for key, schema in json_schema()["properties"].items():
        if key != "format":
            named = [origin for origin, keys in origins.items() if key in keys]
            named = named if schema["type"] in ("array", "object") else named[-1:]
            value = _as_written(getattr(profile.settings, key), schema["type"])
            yield f"{key} = {value}" + f"  (from {' and '.join(named)})" * bool(named)
    yield from map(_Problem, profile.problems)


def doctor(arguments: Namespace) -> int:
    options = Options.of(arguments)
    profile = options.profile_in(Path.cwd())
    settings, status = profile.settings, CLEAN
    sections = {
        "Versions": _versions(),
        "Device": _device(Hardware(settings.device, settings.threads)),
        "Models": _models(arguments.model, settings),
        "Settings": _settings(profile, options),
    }
    for title, lines in sections.items():
        print(title)
        for line in lines:
            if isinstance(line, _Problem):
                line, status = f"Problem: {line}", COULD_NOT_CHECK
            print(f"  {printable(line)}", flush=True)
    return status
