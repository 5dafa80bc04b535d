"""The rules that need no model: house terms, and consistency within a document."""
