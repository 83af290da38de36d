"""What a call can raise. A text that is wrong, or was not checked, is a result and no error."""

import re

_OF_THE_CALLER = {"INVALID_INPUT", "INPUT_TOO_LARGE", "UNKNOWN_STRATEGY"}


class TribunalError(Exception):
    """There is no result."""


class Refused(TribunalError):
    """The server turned the call down. `code` is such as `COST_CAP_EXCEEDED`."""

    code = "INVALID_INPUT"


class InvalidInput(Refused, ValueError):
    """An argument is wrong, or past a limit."""


def refusal(message: str, code: str | None = None) -> TribunalError:
    """Without a `code`, the one that `message` begins with."""
    named = re.match(r"[A-Z_]{4,}(?=:)", message)
    code = code or (named[0] if named else None)
    if code is None:
        return TribunalError(message)
    error = InvalidInput(message) if code in _OF_THE_CALLER else Refused(message)
    error.code = code
    return error
