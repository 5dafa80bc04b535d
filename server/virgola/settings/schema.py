"""The one settings type. Its JSON schema, its validation and the editor's settings come from it."""

import difflib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import regex

from virgola.prose.latex_macros import NO_MACROS, Macros
from virgola.text.findings import RULES, Severity

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

FORMAT = 1
AUTO = "auto"
_MOST_REPEATS = 10_000
_TERM = {"type": "string", "pattern": r"\S", "maxLength": 100}
_PATHS = {"type": "array", "items": {"type": "string"}}


def _choice(default: str, description: str, **choices: str) -> Any:
    schema = {"type": "string", "enum": list(choices), "enumDescriptions": list(choices.values())}
    return field(
        default=default, metadata={"description": description, **schema, "default": default}
    )


def _list(description: str, **items: Any) -> Any:
    schema = {"type": "array", "items": {"type": "string", **items}, "default": []}
    return field(default=(), metadata={"description": description, **schema})


def _table(description: str, **schema: Any) -> Any:
    """Kept as pairs of a key and its value, so that settings can be hashed."""
    schema = {"type": "object", **schema, "default": {}}
    return field(default=(), metadata={"description": description, **schema})


@dataclass(frozen=True)
class Override:
    paths: tuple[str, ...]
    table: Mapping[str, object] = field(hash=False)


@dataclass(frozen=True)
class Settings:
    sensitivity: str = _choice(
        "normal",
        "How sure Virgola has to be before it reports something.",
        low="Only what it is surest of.",
        normal="The balance that scores best.",
        high="More errors, and more false alarms.",
    )
    language: str = _choice(
        AUTO,
        "The language to check, unless a document declares its own.",
        auto="Each paragraph in the language that it is written in.",
        en="English alone.",
        it="Italian alone.",
        zh="Chinese alone.",
        ja="Japanese alone.",
    )
    dialect: str = _choice(
        "any",
        "Which English spellings are right.",
        any="American and British spellings alike.",
        american="color, organize, center",
        british="colour, organise, centre",
    )
    disable: tuple[str, ...] = _list("Rules that are turned off.", enum=list(RULES))
    words: tuple[str, ...] = _list(
        "Words that are spelt correctly, besides those in the word lists."
    )
    ignore: tuple[str, ...] = _list(
        "Regular expressions. Nothing is reported where one matches the source."
    )
    exclude: tuple[str, ...] = _list(
        "Files and folders that are not checked, written as in .gitignore."
    )
    device: str = _choice(
        AUTO,
        "Where the models run.",
        auto="On an NVIDIA GPU if CUDA works, and otherwise on the CPU.",
        cpu="On the CPU.",
        cuda="On an NVIDIA GPU. It is an error if CUDA does not work.",
    )
    threads: int = field(
        default=0,
        metadata={
            "description": "How many CPU threads the models use. "
            "0 is one for each core, and at most 4 in an editor.",
            "type": "integer",
            "minimum": 0,
            "default": 0,
        },
    )
    edition: str = _choice(
        "learner",
        "Which weights to use.",
        open="Trained only on data that allows commercial use.",
        learner="Also trained on learners' corpora, which are for non-commercial use.",
    )
    messages: str = _choice(
        AUTO,
        "The language that findings are explained in.",
        auto="The language of the text.",
        en="English.",
        it="Italian.",
        zh="Chinese.",
        ja="Japanese.",
    )
    latex: Macros = field(
        default=NO_MACROS,
        metadata={
            "description": "The project's own LaTeX macros and environments, by name: those that "
            "hold prose, those that stand for a word, and those that are skipped.",
            "type": "object",
            "properties": {
                use: {"type": "array", "items": {"type": "string"}} for use in Macros._fields
            },
            "additionalProperties": False,
            "default": {},
        },
    )
    baseline: str = field(
        default="",
        metadata={
            "description": "A file of old findings to leave out, from the project's folder.",
            "type": "string",
            "default": "",
        },
    )
    severity: tuple[tuple[str, str], ...] = _table(
        "Makes a rule a warning or a hint.",
        propertyNames={"enum": list(RULES)},
        additionalProperties={"type": "string", "enum": list(map(str, Severity))},
    )
    terms: tuple[tuple[str, str], ...] = _table(
        "House terms: what not to write, and what to write in its place.",
        propertyNames=_TERM,
        additionalProperties=_TERM,
    )
    overrides: tuple[Override, ...] = _list(
        "Other settings for some files. Each table has `paths`, written as in .gitignore.",
        type="object",
        required=["paths"],
        properties={"paths": _PATHS},
    )


_PROPERTIES = {setting.name: dict(setting.metadata) for setting in fields(Settings)}
_FOR_ALL_PATHS = ("baseline", "device", "overrides", "threads")


def json_schema() -> dict[str, Any]:
    version = {
        "description": "The version of this file's format.",
        "type": "integer",
        "const": FORMAT,
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Virgola settings",
        "type": "object",
        "properties": {"format": version, **_PROPERTIES},
        "additionalProperties": False,
    }


def instead(wrong: object, allowed: Iterable[str]) -> str:
    close = difflib.get_close_matches(str(wrong), list(allowed), n=1)
    return f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(allowed)}"


def _objection(name: str, schema: Mapping[str, Any], value: object) -> str | None:
    """What is wrong with a single value of the setting `name`."""
    if "enum" in schema:
        return None if value in schema["enum"] else instead(value, schema["enum"])
    if schema["type"] == "integer":
        return None if type(value) is int and value >= 0 else "it must be a whole number, 0 or more"
    if not isinstance(value, str):
        return "it must be a string"
    if schema is _TERM and not 0 < len(value.strip()) <= schema["maxLength"]:
        return f"a term must have 1 to {schema['maxLength']} characters"
    try:
        if name == "ignore":
            # Compiling writes each counted repeat out, so nested ones would fill the memory.
            if math.prod(int(n) or 1 for n in regex.findall(r"\{(\d+)", value)) > _MOST_REPEATS:
                return "its counted repeats are too large"
            regex.compile(value)
        elif name in ("exclude", "overrides.paths"):
            path_spec((value,))
    except (regex.error, ValueError, RecursionError) as error:
        return str(error)
    return None


@lru_cache(maxsize=64)
def path_spec(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Slow to import, and most settings have no patterns.

    return GitIgnoreSpec.from_lines(patterns)


class _Overlay:
    """Lays values over older ones. What is not valid is left out, and noted."""

    def __init__(self) -> None:
        self.problems: list[str] = []

    def _accepts(self, name: str, verb: str, schema: Mapping[str, Any], value: object) -> bool:
        if objection := _objection(name, schema, value):
            self.problems.append(f"{name} cannot {verb} {value!r}: {objection}")
        return not objection

    def _value(self, name: str, schema: Mapping[str, Any], old: Any, new: object) -> Any:
        if new is None:
            return old
        if schema["type"] == "array":
            return (*(old or ()), *self._items(name, schema["items"], new))
        if isinstance(old, Macros):
            for use, names in self._entries(name, schema, {}, new).items():
                old = old.with_names(use, names)
            return old
        if schema["type"] == "object":
            return tuple(self._entries(name, schema, dict(old or ()), new).items())
        return new if self._accepts(name, "be", schema, new) else old

    def _items(self, name: str, schema: Mapping[str, Any], items: object) -> list[Any]:
        if not isinstance(items, list):
            self.problems.append(f"{name} must be a list, not {items!r}")
            return []
        if name == "overrides":
            return list(filter(None, map(self._override, items)))
        return [item for item in items if self._accepts(name, "hold", schema, item)]

    def _entries(
        self, name: str, schema: Mapping[str, Any], entries: dict[str, Any], table: object
    ) -> dict[str, Any]:
        if not isinstance(table, Mapping):
            self.problems.append(f"{name} must be a table, not {table!r}")
            return entries
        named = schema.get("properties", {})
        keys = schema.get("propertyNames", {"enum": list(named)})
        for key, value in table.items():
            if self._accepts(name, "hold", keys, key):
                inner = named.get(key) or schema["additionalProperties"]
                entries[key] = self._value(f"{name}.{key}", inner, entries.get(key), value)
        return {key: value for key, value in entries.items() if value is not None}

    def _override(self, table: object) -> Override | None:
        if not isinstance(table, Mapping) or "paths" not in table:
            self.problems.append(f"each of the overrides must be a table with paths, not {table!r}")
            return None
        shared = [key for key in table if key in _FOR_ALL_PATHS]
        self.problems += [f"{key} is the same for all paths, and has no override" for key in shared]
        rest = {key: value for key, value in table.items() if key not in ("paths", *shared)}
        self.settings(Settings(), rest)
        return Override(self._value("overrides.paths", _PATHS, (), table["paths"]), rest)

    def settings(self, base: Settings, table: Mapping[str, object]) -> Settings:
        values = {}
        for key, value in table.items():
            if key in _PROPERTIES:
                values[key] = self._value(key, _PROPERTIES[key], getattr(base, key), value)
            elif key != "format":
                self.problems.append(f"there is no setting {key!r}: {instead(key, _PROPERTIES)}")
            elif value != FORMAT:
                self.problems.append(
                    f"format {value!r} is not {FORMAT}; this release may misread the file"
                )
        return replace(base, **values)


def overlaid(base: Settings, table: object, origin: str) -> tuple[Settings, list[str]]:
    """`base` with what is valid in `table`, and a message for each thing that is not.

    Lists and tables add to those of `base`, and other values replace them.
    """
    if not isinstance(table, Mapping):
        return base, [] if table is None else [f"{origin}: the settings must be a table of keys"]
    overlay = _Overlay()
    settings = overlay.settings(base, table)
    return settings, [f"{origin}: {problem}" for problem in overlay.problems]
