"""Calls the tools, and waits for their runs."""

from __future__ import annotations

import base64
import os
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from ._errors import InvalidInput, TribunalError, refusal
from ._hosted import Hosted
from ._pipe import Pipe
from .results import ClaimResult, DocumentResult, ReferencesResult, Result, ReviewResult

Text = str | os.PathLike[str]
Document = Text | Mapping[str, str]
"""A `str` is the text itself, a `Path` a file or a folder, and a mapping as the tools take it."""
Documents = Document | Iterable[Document] | None

_R = TypeVar("_R", bound=Result)
# A run can be cancelled only once the server has named it.
_FIRST_WAIT, _WAIT = 1, 45
_META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {"roots": {}},
}


class Client:
    """Without an `endpoint`, it runs `tribunal stdio` from its first call until it is closed.

    `model` and `provider` are as the command's flags, and `settings` are added to its environment.
    A hosted server gets `access_key`, by default `TRIBUNAL_ACCESS_KEY`, and runs a `model` of your
    choice on your `api_key`. Further `options` of each method are those of its tool.
    """

    def __init__(
        self,
        endpoint: str | None = None,
        *,
        access_key: str | None = None,
        api_key: str | None = None,
        model: str | None = None,
        provider: str | None = None,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        named = {"model": model, "provider": provider}
        self._flags = [f"--{name}={value}" for name, value in named.items() if value]
        self._settings, self._starting = settings or {}, threading.Lock()
        self._server: Pipe | Hosted | None = None
        if endpoint is None:
            if access_key or api_key:
                raise InvalidInput("Keys are for an endpoint. Here, set the provider's variable.")
            return
        if settings:
            raise InvalidInput("A hosted server has its own settings. Leave them out.")
        access_key = access_key or os.environ.get("TRIBUNAL_ACCESS_KEY")
        keys = {
            "Authorization": access_key and f"Bearer {access_key.strip()}",
            "X-Provider": "/".join(filter(None, (provider, model))),
            "X-Provider-Key": api_key and api_key.strip(),
        }
        self._server = Hosted(endpoint, {name: key for name, key in keys.items() if key})

    def verify(
        self,
        claim_text: str,
        strategy: str = "fact-check",
        *,
        documents: Documents = None,
        **options: Any,
    ) -> ClaimResult:
        """Checks one claim against `documents`, or else a search."""
        arguments = {"claim_text": claim_text, "strategy": strategy, **options}
        return self._run(ClaimResult, "verify", arguments, documents)

    def verify_document(
        self, text: Text, documents: Documents = None, **options: Any
    ) -> DocumentResult:
        """Checks every sentence of a text, or of the file at a `Path`."""
        return self._run(DocumentResult, "verify_document", _draft(text) | options, documents)

    def verify_references(
        self, text: Text, documents: Documents = None, **options: Any
    ) -> ReferencesResult:
        """Audits references. `documents` are the bibliographies whose keys the text cites."""
        return self._run(ReferencesResult, "verify_references", _draft(text) | options, documents)

    def review(
        self,
        concept_name: str,
        concept_description: Text,
        documents: Documents = None,
        **options: Any,
    ) -> ReviewResult:
        """Has the three seats review a concept, whose facts are checked against `documents`."""
        described = _draft(concept_description, "concept_description")
        arguments = {"concept_name": concept_name, **described, **options}
        return self._run(ReviewResult, "run_full_trinity", arguments, documents)

    def close(self) -> None:
        if self._server:
            self._server.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(
        self, kind: type[_R], tool: str, arguments: dict[str, Any], documents: Documents
    ) -> _R:
        if fixed := {"detail", "wait_seconds", "dry_run"} & set(arguments):
            raise InvalidInput(f"{min(fixed)} is not offered: every call gives a whole result.")
        roots: list[Path] = []
        if documents is not None:
            is_one = isinstance(documents, str | os.PathLike | Mapping)
            each: Any = [documents] if is_one else documents
            arguments["documents"] = [self._given(own, roots) for own in each]
            # A retriever that found nothing must not send the text to a search.
            if tool != "verify_references" and not any(map(_has_words, arguments["documents"])):
                arguments.setdefault("search", False)
        if "document" in arguments:
            arguments["document"] = self._given(arguments["document"], roots)
        if isinstance(since := arguments.get("since"), Result):
            arguments["since"] = since.to_json()
        found = self._call(tool, arguments | {"detail": "full", "wait_seconds": _FIRST_WAIT}, roots)
        run = {"run_id": found["run_id"], "detail": "full"}
        try:
            while found["status"] == "running":
                # A busy server answers at once.
                again = time.monotonic() + 1
                found = self._call("get_result", run | {"wait_seconds": _WAIT})
                if found["status"] == "running":
                    time.sleep(max(0, again - time.monotonic()))
        except KeyboardInterrupt:
            with suppress(TribunalError):
                self._call("cancel_run", run)
            raise
        if found["kind"] == "unfinished":
            raise TribunalError(found["next_step"])
        return kind(found)

    def _given(self, document: Document, roots: list[Path]) -> Mapping[str, str]:
        if isinstance(document, str):
            return {"text": _no_file_name(document)}
        if isinstance(document, Mapping):
            return dict(document)
        if not isinstance(document, os.PathLike):
            kind = type(document).__name__
            raise TypeError(f"A document is a str, a Path or a dict with its text, not {kind}.")
        path = Path(document).expanduser().resolve(strict=True)
        if not isinstance(self._server, Hosted):
            roots.append(path if path.is_dir() else path.parent)
            return {"path": str(path)}
        if path.is_dir():
            raise InvalidInput(f"{path} is a folder, and a hosted server takes files. List them.")
        return {"name": path.name, "data": base64.b64encode(path.read_bytes()).decode()}

    def _call(
        self, tool: str, arguments: dict[str, Any], roots: Iterable[Path] = ()
    ) -> dict[str, Any]:
        server = self._started()
        params: dict[str, Any] = {"name": tool, "arguments": arguments}
        if isinstance(server, Pipe):
            # The server reads only within these, and would otherwise ask for them first.
            listed = {"roots": [{"uri": root.as_uri()} for root in roots]}
            params |= {"_meta": _META, "inputResponses": {"roots": listed}}
        answer = server.ask("tools/call", params)
        if error := answer.get("error"):
            raise refusal(error["message"], (error.get("data") or {}).get("code"))
        if answer["result"].get("isError"):
            raise refusal(answer["result"]["content"][0]["text"])
        return dict(answer["result"]["structuredContent"])

    def _started(self) -> Pipe | Hosted:
        with self._starting:
            if self._server is None or not self._server.is_usable():
                server = Pipe(self._flags, self._settings)
                server.ask("server/discover", {"_meta": _META})
                self._server = server
            return self._server


def _draft(text: Text, name: str = "text") -> dict[str, Any]:
    return {name: _no_file_name(text)} if isinstance(text, str) else {"document": text}


def _has_words(document: Mapping[str, str]) -> bool:
    return any(str(value or "").strip() for value in document.values())


def _no_file_name(text: str) -> str:
    looks_like_one = len(text) < 260 and ("/" in text or os.path.splitext(text)[1][1:])
    if looks_like_one and os.path.exists(text):
        raise InvalidInput(
            f"{text!r} names a file, and a str is taken as text. Give Path({text!r})."
        )
    return text
