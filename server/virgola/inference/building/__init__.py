"""Make a model runnable on this machine. It is slow to import, and needed on first use alone."""
