"""The kinds of noise, by language. Each lists the errors that could be made in a sentence."""
