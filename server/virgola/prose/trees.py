"""Parsing with tree-sitter, whose recovery from errors can take quadratic time."""

import time

from tree_sitter import Language, Node, Parser

from virgola.errors import InputError
from virgola.prose.limits import MAX_PARSE_SECONDS


def parse(language: Language, text: str) -> Node:
    content, deadline = text.encode(), time.thread_time() + MAX_PARSE_SECONDS

    def chunk(offset: int, point: object) -> bytes:
        return content[offset : offset + 4096] if time.thread_time() < deadline else b""

    tree = Parser(language).parse(chunk)
    if time.thread_time() >= deadline:
        raise InputError(f"parsing it takes longer than the limit of {MAX_PARSE_SECONDS} seconds")
    return tree.root_node
