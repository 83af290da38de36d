"""One `tribunal stdio`, which many calls and threads share."""

import json
import logging
import os
import shutil
import subprocess
import threading
import weakref
from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from importlib import metadata
from itertools import count
from typing import IO, Any

from ._errors import TribunalError
from ._wire import request

_LOG = logging.getLogger("tribunal")
_Waiting = dict[int, Future[dict[str, Any] | None]]


class Pipe:
    def __init__(self, flags: Sequence[str], settings: Mapping[str, str]) -> None:
        pipe = subprocess.PIPE
        env = {"TRIBUNAL_LOG": "warn", **os.environ, **settings}
        self._process = subprocess.Popen(
            [_command(), "stdio", *flags], stdin=pipe, stdout=pipe, stderr=pipe, env=env
        )
        self._owner, self._ids, self._turn = os.getpid(), count(), threading.Lock()
        self._waiting: _Waiting = {}
        self._said: deque[str] = deque(maxlen=5)
        # The threads hold no reference to this object, so that dropping it ends the process.
        self._answers = _background(_deliver, self._process.stdout, self._waiting)
        self._notes = _background(_relay, self._process.stderr, self._said)
        self.close = weakref.finalize(self, _end, self._process, self._owner)

    def is_usable(self) -> bool:
        """False after a fork too, where the parent would read the child's answers."""
        return self._owner == os.getpid() and self.close.alive and self._answers.is_alive()

    def ask(self, method: str, params: Mapping[str, Any]) -> dict[str, Any]:
        assert self._process.stdin
        number, answer = next(self._ids), Future[dict[str, Any] | None]()
        line = request(number, method, params)
        self._waiting[number] = answer
        try:
            with self._turn, suppress(OSError, ValueError):
                self._process.stdin.write(line + b"\n")
                self._process.stdin.flush()
            # The reader may have ended before this call was listed.
            while not answer.done() and self._answers.is_alive():
                wait([answer], timeout=1)
        finally:
            del self._waiting[number]
        if answer.done() and (message := answer.result()):
            return message
        self._notes.join(timeout=5)
        raise TribunalError(" ".join(["tribunal ended without an answer.", *self._said]))


def _command() -> str:
    """This package's own, whether or not its environment is active."""
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files("tribunal-check") or []:
            if file.name in ("tribunal", "tribunal.exe"):
                return str(file.locate())
    if found := shutil.which("tribunal"):
        return found
    raise TribunalError("The tribunal command is missing. Run: pip install tribunal-check")


def _background(work: Any, *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def _deliver(output: IO[bytes], waiting: _Waiting) -> None:
    try:
        with output, suppress(ValueError):
            for line in output:
                message = json.loads(line)
                if answer := waiting.get(message.get("id")):
                    answer.set_result(message)
    finally:
        for answer in list(waiting.values()):
            if not answer.done():
                answer.set_result(None)


def _relay(errors: IO[bytes], said: deque[str]) -> None:
    with errors:
        for line in errors:
            said.append(line.decode(errors="replace").strip())
            _LOG.info("%s", said[-1])


def _end(process: subprocess.Popen[bytes], owner: int) -> None:
    if owner == os.getpid():
        assert process.stdin
        process.kill()
        process.wait()
        with suppress(OSError):
            process.stdin.close()
