"""The earlier place of `engine.settling`."""

from virgola.engine.settling import Moves, settled

__all__ = ["Moves", "settled"]
