"""The servers under measurement, and the fake that they call."""

import asyncio
import os
import re
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from deployments import MODEL, OPERATOR_KEY
from devtools.shell import Server, fetch, free_port

from . import client

NO_LIMIT = "100000000"


@dataclass
class Running:
    url: str
    pid: int
    seconds_to_list: float


@contextmanager
def fake_model(folder):
    """Gives the fake's origin."""
    port = free_port()
    command = [sys.executable, "-m", "benchmarks.model", str(port)]
    with Server(command, os.environ, folder / "model.log") as server:
        server.wait_until(lambda: fetch(f"http://127.0.0.1:{port}/last") is not None)
        yield f"http://127.0.0.1:{port}"


def settings(model, folder, delay_ms):
    return {
        "TRIBUNAL_MODEL": MODEL,
        "OPENAI_API_KEY": OPERATOR_KEY,
        "TRIBUNAL_OPENAI_URL": f"{model}/{delay_ms}",
        "TRIBUNAL_SOURCES": "searxng",
        "TRIBUNAL_SEARXNG_URL": model,
        "TRIBUNAL_RATE_LIMIT": NO_LIMIT,
        "TRIBUNAL_DAILY_RUNS": NO_LIMIT,
        "TRIBUNAL_DATA_DIR": str(folder),
    }


def tribunal(binaries, model, folder, delay_ms):
    port = free_port()
    command = [binaries / "tribunal", "serve", "--listen", f"127.0.0.1:{port}"]
    return _listing_tools(command, os.environ | settings(model, folder, delay_ms), port, folder)


def python_server(folder, *listing):
    port = free_port()
    command = [sys.executable, "-m", "benchmarks.python_server", str(port), *listing]
    return _listing_tools(command, os.environ, port, folder)


def processor_seconds(pid):
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


def megabytes(pid, field="VmHWM"):
    """A process's resident memory: by default its peak."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) * 1024 / 1e6


@contextmanager
def _listing_tools(command, env, port, folder):
    url, began = f"http://127.0.0.1:{port}/mcp", time.perf_counter()
    with Server(command, env, folder / f"{port}.log") as server:
        while True:
            try:
                asyncio.run(client.post(url, client.LIST_TOOLS))
                break
            except ConnectionRefusedError:
                assert server.process.poll() is None, server.log.read_text()
                time.sleep(0.005)
        yield Running(url, server.process.pid, time.perf_counter() - began)
