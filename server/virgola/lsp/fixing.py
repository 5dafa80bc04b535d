"""Fix all: the sure fixes that a second fix would leave alone, chosen as `virgola fix` does."""

import math
import time
from dataclasses import replace

from lsprotocol import types as lsp

from virgola.engine.settling import Settling
from virgola.errors import InputError
from virgola.lsp.convert import to_workspace_edit
from virgola.lsp.session import Session
from virgola.lsp.snapshot import Snapshot
from virgola.text.findings import Finding

_SAVE_WAITS_SECONDS = 0.1
"""An editor gives up on a late answer, so a save leaves the fixes that are not tried by then."""


async def all_fixes(
    session: Session, snapshot: Snapshot, findings: list[Finding], on_save: bool = False
) -> lsp.WorkspaceEdit | None:
    """None if there is nothing to fix, or if the text has changed meanwhile."""
    until = time.monotonic() + (_SAVE_WAITS_SECONDS if on_save else math.inf)
    settling, profile = Settling(snapshot.text, findings), session.profile(snapshot)
    while (text := settling.on_trial) is not None:
        fixed = replace(snapshot, text=text)
        try:
            settling.learn(*await session.analysis.would_find(fixed, profile, until))
        except InputError:
            return None
    latest = session.find(snapshot.uri)
    if not (settling.edits and latest and latest.text == snapshot.text):
        return None
    return to_workspace_edit(
        session.client, latest.uri, latest.version, latest.lines, settling.edits
    )
