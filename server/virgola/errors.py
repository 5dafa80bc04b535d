"""Failures that the user can act on. The message of each names the cause and the next step."""


class VirgolaError(Exception):
    """Something that Virgola was asked to do cannot be done."""


class ModelError(VirgolaError):
    """A model is missing, damaged or of a format that this release cannot read."""


class InputError(VirgolaError):
    """A document cannot be read, or is past a stated limit."""


class StorageError(VirgolaError):
    """A file of the writer's settings, words or ignores cannot be read or updated."""
