"""A hosted server. It keeps no session, so each call is one request."""

import json
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from ._errors import InvalidInput, TribunalError
from ._wire import request

# Well past the longest wait that a call asks for.
_SECONDS = 180


class _NoRedirect(HTTPRedirectHandler):
    """A redirect would carry the keys to another host."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Hosted:
    def __init__(self, endpoint: str, keys: Mapping[str, str]) -> None:
        """`keys` are headers. No message repeats the address, which could hold a key."""
        url = urlsplit(endpoint.strip())
        if url.scheme not in ("http", "https") or url.username or url.query:
            raise InvalidInput("endpoint must be a plain address, such as https://HOST/mcp.")
        if keys and url.scheme == "http" and url.hostname not in ("127.0.0.1", "::1", "localhost"):
            raise InvalidInput("No key is sent over plain HTTP. Use the server's https address.")
        if not all(key.isascii() and key.isprintable() for key in keys.values()):
            raise InvalidInput(
                "A key holds a line break or another stray character. Copy it again."
            )
        path = url.path.rstrip("/").removesuffix("/mcp")
        self._url, self._keys = f"{url.scheme}://{url.netloc}{path}/mcp", keys
        self._opener = build_opener(_NoRedirect)

    def is_usable(self) -> bool:
        return True

    def close(self) -> None:
        """It holds no connection."""

    def ask(self, method: str, params: Mapping[str, Any]) -> dict[str, Any]:
        headers = {"Content-Type": "application/json", "Accept": "application/json", **self._keys}
        post = Request(self._url, request(1, method, params), headers)
        try:
            try:
                response = self._opener.open(post, timeout=_SECONDS)
            except HTTPError as refused:
                response = refused
            with response:
                status, text = response.status, response.read()
        except (OSError, HTTPException) as error:
            raise TribunalError(f"The server could not be reached: {error}") from None
        try:
            message = json.loads(text)
        except ValueError:
            message = None
        if not isinstance(message, dict) or "jsonrpc" not in message:
            raise TribunalError(
                f"The answer, HTTP {status}, is not Tribunal's. Check the endpoint."
            )
        return message
