"""The released names of `building.screen`."""

from virgola.inference.building.screen import ENCODER, HEADS, staged

__all__ = ["ENCODER", "HEADS", "staged"]
