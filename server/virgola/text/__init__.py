"""Spans, edits, findings and positions: the values that every other layer passes around."""
