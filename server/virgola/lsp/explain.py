"""Hovers, and the request behind the editor's view of a correction."""

from dataclasses import asdict
from typing import Any

from lsprotocol import types as lsp

from virgola.engine.explaining import short_form
from virgola.errors import VirgolaError
from virgola.lsp.convert import to_range, to_span
from virgola.lsp.session import Session

EXPLAIN = "virgola/explain"


async def hover(session: Session, params: lsp.HoverParams) -> lsp.Hover | None:
    """Only over a finding, and as plain text, so that the writer's words are never markup."""
    if not (snapshot := session.snapshots.get(params.text_document.uri)):
        return None
    at = to_span(snapshot.lines, lsp.Range(params.position, params.position))
    try:
        findings = await session.findings(snapshot, at)
        if not findings or not (sentence := await session.sentence_at(snapshot, at)):
            return None
        text = short_form(await session.explain(snapshot, sentence))
    except VirgolaError:
        return None
    return lsp.Hover(
        lsp.MarkupContent(lsp.MarkupKind.PlainText, text),
        to_range(snapshot.lines, findings[0].span),
    )


async def explain(session: Session, uri: str, position: lsp.Position) -> dict[str, Any] | None:
    """The explanation of the sentence at a position, with its findings. None outside prose."""
    if not (snapshot := session.snapshots.get(uri)):
        return None
    try:
        sentence = await session.sentence_at(
            snapshot, to_span(snapshot.lines, lsp.Range(position, position))
        )
        if not sentence:
            return None
        findings = await session.findings(snapshot, sentence.span)
        explanation = await session.explain(snapshot, sentence)
    except VirgolaError:
        return None
    reported = [
        {"rule": f.rule, "message": f.message, "confidence": f.confidence} for f in findings
    ]
    return asdict(explanation) | {"findings": reported}
