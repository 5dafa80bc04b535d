"""The `virgola` command."""
