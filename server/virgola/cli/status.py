"""The exit statuses."""

CLEAN = 0
FOUND = 1
COULD_NOT_CHECK = 2
INTERRUPTED = 130
