"""The released names of `building.assemble`."""

from virgola.inference.building.assemble import PEAKS, TRANSPOSED, assemble

__all__ = ["PEAKS", "TRANSPOSED", "assemble"]
