"""What the Python API adds to the server's own time."""

import json
import os
import subprocess
import time
from statistics import median

import tribunal

from . import processes
from .model import CASE
from .row import Row

CALLS = 100
ARGUMENTS = {"claim_text": CASE.claim, "documents": [{"text": CASE.evidence}]}


def rows(binaries, model, folder):
    before = dict(os.environ)
    os.environ |= processes.settings(model, folder, 0) | {"TRIBUNAL_LOG": "warn"}
    os.environ["PATH"] = f"{binaries}{os.pathsep}{os.environ['PATH']}"
    try:
        bare, ours = measured()
    finally:
        os.environ.clear()
        os.environ.update(before)
    added = ours - bare
    result = f"{added:.2f} ms a call ({ours:.2f} against {bare:.2f})"
    yield Row(f"{CALLS} calls through the Python API, over a bare pipe", result, "5 ms", added <= 5)


def measured():
    """The server's own time is that of a line written to it and a line read, with none parsed."""
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
    hello["clientInfo"] = {"name": "bench", "version": "0"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["tribunal", "stdio"], **pipes) as server:

        def sender(method, params):
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            line = f"{json.dumps(message)}\n".encode()

            def send():
                server.stdin.write(line)
                server.stdin.flush()
                return server.stdout.readline()

            return send

        sender("initialize", hello)()
        send = sender("tools/call", {"name": "verify", "arguments": ARGUMENTS})
        calls = (lambda: b'"passed":true' in send(), lambda: tribunal.verify(**ARGUMENTS).passed)
        rounds = [[milliseconds(call) for call in calls] for _ in range(5)]
    return map(median, zip(*rounds, strict=True))


def milliseconds(call):
    began = time.perf_counter()
    assert all(call() for _ in range(CALLS))
    return (time.perf_counter() - began) * 1000 / CALLS
