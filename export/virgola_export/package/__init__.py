"""Export trained weights as a model folder."""

from virgola_export.package.folder import package, packaged_model

__all__ = ["package", "packaged_model"]
