"""Measure a model on a corpus, through the code that the server runs."""
