"""The functions that need no client. Those with the same settings share one process."""

import os
from functools import lru_cache
from typing import Any

from ._client import Client, Documents, Text
from ._errors import InvalidInput
from .results import ClaimResult, DocumentResult, ReferencesResult, ReviewResult

_Pairs = frozenset[tuple[str, str]]


def verify(
    claim_text: str,
    strategy: str = "fact-check",
    *,
    model: str | None = None,
    provider: str | None = None,
    search_provider: str | None = None,
    judge_provider: str | None = None,
    tool_gateway: None = None,
    documents: Documents = None,
    **options: Any,
) -> ClaimResult:
    """Checks one claim against `documents`, or else a search.

    `search_provider` and `judge_provider` each name one stage's model, as `provider/model`.
    """
    stages = {"TRIBUNAL_MODEL_SEARCH": search_provider, "TRIBUNAL_MODEL_JUDGE": judge_provider}
    named = {name: route for name, route in stages.items() if route is not None}
    if tool_gateway is not None or not all(isinstance(route, str) for route in named.values()):
        raise TypeError(
            "Models and searches run in another process, which cannot call a Python object. Name "
            "a model as 'provider/model', and give what your own tools found as documents."
        )
    if named and (model or provider):
        raise InvalidInput("model and provider are for every stage. Give them, or each stage's.")
    client = _shared(model, provider, frozenset(named.items()))
    return client.verify(claim_text, strategy, documents=documents, **options)


def verify_document(
    text: Text,
    documents: Documents = None,
    *,
    model: str | None = None,
    provider: str | None = None,
    **options: Any,
) -> DocumentResult:
    """Checks every sentence of a text, or of the file at a `Path`."""
    return _shared(model, provider).verify_document(text, documents, **options)


def verify_references(text: Text, documents: Documents = None, **options: Any) -> ReferencesResult:
    """Audits references. `documents` are the bibliographies whose keys the text cites."""
    return _shared(None, None).verify_references(text, documents, **options)


def review(
    concept_name: str,
    concept_description: Text,
    documents: Documents = None,
    *,
    model: str | None = None,
    provider: str | None = None,
    **options: Any,
) -> ReviewResult:
    """Has the three seats review a concept, whose facts are checked against `documents`."""
    return _shared(model, provider).review(concept_name, concept_description, documents, **options)


def _shared(model: str | None, provider: str | None, settings: _Pairs = frozenset()) -> Client:
    # A process keeps the environment that it began with. pytest changes its own part for each test.
    now = frozenset(own for own in os.environ.items() if not own[0].startswith("PYTEST_"))
    return _client(model, provider, settings, now)


@lru_cache(maxsize=4)
def _client(model: str | None, provider: str | None, settings: _Pairs, _: _Pairs) -> Client:
    return Client(model=model, provider=provider, settings=dict(settings))
