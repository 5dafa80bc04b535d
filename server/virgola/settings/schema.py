"""The one settings type. Its JSON schema, its validation and the editor's settings come from it."""

import difflib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import pathspec
import regex

from virgola.prose.latex_macros import NO_MACROS, Macros
from virgola.text.findings import RULES

FORMAT = 1
AUTO = "auto"
_MOST_REPEATS = 10_000


def _choice(default: str, description: str, **choices: str) -> Any:
    schema = {"type": "string", "enum": list(choices), "enumDescriptions": list(choices.values())}
    return field(
        default=default, metadata={"description": description, **schema, "default": default}
    )


def _list(description: str, **items: Any) -> Any:
    schema = {"type": "array", "items": {"type": "string", **items}, "default": []}
    return field(default=(), metadata={"description": description, **schema})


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
            "description": "How many CPU threads the models use. 0 is one for each core, up to 4.",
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


_PROPERTIES = {setting.name: dict(setting.metadata) for setting in fields(Settings)}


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


def _instead(wrong: object, allowed: Iterable[str]) -> str:
    close = difflib.get_close_matches(str(wrong), list(allowed), n=1)
    return f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(allowed)}"


def _objection(key: str, value: object) -> str | None:
    """What is wrong with a setting's value, or with one item of its list."""
    schema: dict[str, Any] = _PROPERTIES[key].get("items", _PROPERTIES[key])
    if "enum" in schema and value not in schema["enum"]:
        return _instead(value, schema["enum"])
    if schema["type"] == "integer":
        return None if type(value) is int and value >= 0 else "it must be a whole number, 0 or more"
    if not isinstance(value, str):
        return "it must be a string"
    try:
        if key == "ignore":
            # Compiling writes each counted repeat out, so nested ones would fill the memory.
            if math.prod(int(n) or 1 for n in regex.findall(r"\{(\d+)", value)) > _MOST_REPEATS:
                return "its counted repeats are too large"
            regex.compile(value)
        elif key == "exclude":
            pathspec.GitIgnoreSpec.from_lines([value])
    except (regex.error, ValueError, RecursionError) as error:
        return str(error)
    return None


def _macros(base: Macros, table: object) -> tuple[Macros, list[str]]:
    if not isinstance(table, Mapping):
        return base, [f"latex must be a table of the lists {', '.join(Macros._fields)}"]
    problems = []
    for key, names in table.items():
        if key not in Macros._fields:
            problems.append(f"latex has no list {key!r}: {_instead(key, Macros._fields)}")
        elif isinstance(names, list) and all(isinstance(name, str) for name in names):
            base = base.with_names(key, names)
        else:
            problems.append(f"latex.{key} must be a list of names, not {names!r}")
    return base, problems


def overlaid(base: Settings, table: object, origin: str) -> tuple[Settings, list[str]]:
    """`base` with what is valid in `table`, and a message for each thing that is not.

    Lists add to those of `base`, and other values replace them.
    """
    if not isinstance(table, Mapping):
        return base, [] if table is None else [f"{origin}: the settings must be a table of keys"]
    values: dict[str, Any] = {}
    problems = []
    for key, value in table.items():
        if key == "format":
            if value != FORMAT:
                problems.append(
                    f"format {value!r} is not {FORMAT}; this release may misread the file"
                )
        elif key not in _PROPERTIES:
            problems.append(f"there is no setting {key!r}: {_instead(key, _PROPERTIES)}")
        elif key == "latex" and value is not None:
            values[key], objections = _macros(base.latex, value)
            problems += objections
        elif "items" in _PROPERTIES[key] and not isinstance(value, list | None):
            problems.append(f"{key} must be a list, not {value!r}")
        elif value is not None:
            listed = "items" in _PROPERTIES[key]
            for item in value if listed else [value]:
                if objection := _objection(key, item):
                    problems.append(
                        f"{key} cannot {'hold' if listed else 'be'} {item!r}: {objection}"
                    )
                else:
                    values[key] = (*values.get(key, getattr(base, key)), item) if listed else item
    return replace(base, **values), [f"{origin}: {problem}" for problem in problems]
