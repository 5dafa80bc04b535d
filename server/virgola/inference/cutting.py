"""The released names of `building.cutting`."""

from virgola.inference.building.cutting import (
    GENERATOR,
    HEAD,
    MASKED,
    around_head,
    floats,
    part,
    user_of,
)

__all__ = ["GENERATOR", "HEAD", "MASKED", "around_head", "floats", "part", "user_of"]
