"""Assertions for pytest, whose failure shows the wrong words and what the source says."""

from collections.abc import Iterator, Sequence
from typing import Any

from ._client import Client, Documents, Text
from ._shared import verify_document
from .results import (
    ClaimResult,
    ClaimVerdict,
    DocumentClaim,
    DocumentResult,
    Evidence,
    Quotation,
    ReferencesResult,
    Result,
)


def assert_supported(
    text: Text, documents: Documents, *, client: Client | None = None, **options: Any
) -> DocumentResult:
    """Fails unless `documents` bear out every sentence. Nothing is searched."""
    __tracebackhide__ = True
    check = client.verify_document if client else verify_document
    result = check(text, documents, **{"strategy": "grounding", **options})
    assert_passed(result)
    return result


def assert_passed(result: ClaimResult | DocumentResult | ReferencesResult) -> None:
    """Fails as `--strict` does: unless it passed, or a person dismissed all that stopped it."""
    __tracebackhide__ = True
    if not isinstance(result, ClaimResult | DocumentResult | ReferencesResult):
        raise TypeError("Only a check passes or fails. For a review, read its recommendation.")
    if result.cleared is not True:
        raise AssertionError("\n".join(_lines(result)))


def _lines(result: ClaimResult | DocumentResult | ReferencesResult) -> Iterator[str]:
    is_whole = result.status == "complete"
    yield "The text did not pass." if is_whole else f"The check is {result.status}."
    if isinstance(result, ClaimResult):
        yield from _claim(result, result)
    else:
        for claim in result.claims if isinstance(result, DocumentResult) else []:
            yield from _claim(claim, result)
        for reference in result.references:
            if reference.status != "found":
                yield from ("", reference.text, f"  {reference.status}: {reference.note}")
    if result.warnings:
        yield ""
        yield from result.warnings


def _claim(claim: ClaimVerdict | DocumentClaim, result: Result) -> Iterator[str]:
    if not claim.problems and (claim.verdict == "true" or claim.reason == "not_checkable"):
        return
    yield from ("", claim.claim)
    for problem in claim.problems:
        mend = f', should be "{problem.correction}"' if problem.correction else ""
        yield f'  {problem.kind}: "{problem.words}"{mend}'
        if problem.working:
            yield f"    {problem.working}"
        yield from _quoted(problem.evidence or claim.evidence, result)
    if not claim.problems:
        yield f"  {claim.verdict or 'not checked'}: {claim.summary}"
        yield from _quoted(claim.evidence, result)


def _quoted(evidence: Sequence[Quotation | Evidence], result: Result) -> Iterator[str]:
    titles = {source.id: source.title for source in result.sources}
    for own in evidence:
        page = f", page {own.locator.page}" if own.locator and own.locator.page else ""
        yield f'    {titles.get(own.source, own.source)}{page}: "{own.quote}"'
