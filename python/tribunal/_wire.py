"""A request as both servers take it."""

import json
from collections.abc import Mapping
from typing import Any

from ._errors import InvalidInput


def request(number: int, method: str, params: Mapping[str, Any]) -> bytes:
    """A server cannot answer what it cannot parse, so that is refused here."""
    body = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
    try:
        return json.dumps(body, ensure_ascii=False, allow_nan=False).encode()
    except UnicodeEncodeError:
        raise InvalidInput("A text holds half of a character, as a cut emoji does.") from None
    except ValueError:
        raise InvalidInput("A number is infinite, or is NaN.") from None
