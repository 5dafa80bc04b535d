"""Every request gets an answer, also where pygls gives none."""

from dataclasses import dataclass
from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol

EXPLAIN = "virgola/explain"


@dataclass
class _ExplainRequest:
    id: int | str
    method: str
    params: lsp.TextDocumentPositionParams
    jsonrpc: str


@dataclass
class _UnreadableRequest:
    id: int | str
    method: str


class Protocol(LanguageServerProtocol):
    def get_message_type(self, method: str) -> type[Any] | None:
        return _ExplainRequest if method == EXPLAIN else super().get_message_type(method)

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "id" in data and "method" in data:
                return _UnreadableRequest(data["id"], data["method"])
            raise

    def _objection(self, message: Any) -> tuple[lsp.ErrorCodes, str] | None:
        if self._shutdown:
            return lsp.ErrorCodes.InvalidRequest, "The server has shut down."
        if self._workspace is None and message.method != lsp.INITIALIZE:
            return lsp.ErrorCodes.ServerNotInitialized, "The server is not initialized yet."
        if isinstance(message, _UnreadableRequest):
            return lsp.ErrorCodes.InvalidParams, f"The parameters of {message.method} are invalid."
        return None

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", lsp.EXIT)  # A reply has none, and passes.
        if method == lsp.EXIT or not (objection := self._objection(message)):
            super().handle_message(message)
        elif hasattr(message, "id"):
            self._send_response(message.id, error=lsp.ResponseError(*objection))
