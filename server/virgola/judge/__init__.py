"""The one place that decides what becomes of a proposal: named vetoes, and then one score."""
