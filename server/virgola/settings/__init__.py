"""The configuration, word lists and ignores, as the writer stores them."""
