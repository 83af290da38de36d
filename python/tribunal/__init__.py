"""Checks a text against its sources, through one long-lived `tribunal stdio` or a hosted server.

result = tribunal.verify_document(answer, documents=[source])
tribunal.assert_passed(result)
"""

from ._assertions import assert_passed, assert_supported
from ._client import Client, Document
from ._errors import InvalidInput, Refused, TribunalError
from ._shared import review, verify, verify_document, verify_references
from .results import ClaimResult, DocumentResult, ReferencesResult, Result, ReviewResult

__all__ = [
    "ClaimResult",
    "Client",
    "Document",
    "DocumentResult",
    "InvalidInput",
    "ReferencesResult",
    "Refused",
    "Result",
    "ReviewResult",
    "TribunalError",
    "assert_passed",
    "assert_supported",
    "review",
    "verify",
    "verify_document",
    "verify_references",
]
