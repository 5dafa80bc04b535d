"""The released names of `building.backbone`."""

from virgola.inference.building.backbone import fetch_backbone

__all__ = ["fetch_backbone"]
