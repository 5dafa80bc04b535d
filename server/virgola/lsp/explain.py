"""Hovers, and the request behind the editor's view of a correction."""

from dataclasses import asdict
from typing import Any

from lsprotocol import types as lsp

from virgola.engine.findings import collect, rulings
from virgola.errors import VirgolaError
from virgola.lsp.convert import to_range, to_span
from virgola.lsp.protocol import EXPLAIN as EXPLAIN
from virgola.lsp.session import Session


async def hover(session: Session, params: lsp.HoverParams) -> lsp.Hover | None:
    """The messages and other fixes of the findings there, as plain text and never as markup."""
    if not (report := await session.report(params.text_document.uri)):
        return None
    lines = report.snapshot.lines
    at = to_span(lines, lsp.Range(params.position, params.position))
    if not (findings := [finding for finding in session.shown(report) if finding.span.touches(at)]):
        return None
    texts = ("\n• ".join([f.message, *(fix.title for fix in f.fixes[1:])]) for f in findings)
    content = lsp.MarkupContent(lsp.MarkupKind.PlainText, "\n\n".join(texts))
    return lsp.Hover(content, to_range(lines, findings[0].span))


async def explain(session: Session, uri: str, position: lsp.Position) -> dict[str, Any] | None:
    """What the whole model makes of the sentence at a position. None outside prose."""
    if not (snapshot := session.find(uri)):
        return None
    analysis, at = session.analysis, to_span(snapshot.lines, lsp.Range(position, position))
    try:
        if not (sentence := await session.sentence_at(snapshot, at)):
            return None
        profile = session.profile(snapshot)
        document = await session.document(snapshot, profile)
        explanation = await session.explain(snapshot, sentence)
        results = await analysis.results_with(snapshot.uri, sentence, profile.settings)
    except VirgolaError:
        return None

    def verdicts() -> dict[str, Any]:
        found = collect(document, results, profile).findings
        return {
            "findings": [
                {"rule": f.rule, "message": f.message, "confidence": f.confidence}
                for f in found
                if f.span.touches(sentence.span)
            ],
            "rulings": [*map(asdict, rulings(sentence, document, results, profile))],
        }

    return asdict(explanation) | await analysis.reading.run(snapshot, verdicts)
