"""Start the language server."""

import gc
from argparse import Namespace

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""At Python's usual rate, collecting garbage takes a fifth of the server's start."""


def serve(arguments: Namespace) -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from virgola.lsp import server

    server.serve(arguments.model, cached=not arguments.no_cache)
