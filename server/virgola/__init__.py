"""Virgola, a neural grammar checker that runs on the writer's machine."""

import os

__version__ = "0.1.0"

# Both libraries report usage by default, and read these variables when they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
