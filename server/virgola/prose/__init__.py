"""Which parts of a document are prose, and where their sentences are. One file a format."""
