"""`tribunal serve` against the floor, and against the Python SDK."""

import asyncio
import json
import os
import time
from contextlib import AsyncExitStack
from functools import partial
from statistics import median

from devtools.shell import fetch

from . import client, processes
from .model import CASE
from .row import Row

DELAY_MS = 1000
SEATS = ("X", "Z", "CS")
REPEATS = 5
CONNECTIONS = 8
SECONDS = 5
SOURCES = [{"text": CASE.evidence}]

# Each job's model calls, in the rounds that must follow one another.
JOBS = {
    "Review without search": (client.review, [SEATS]),
    "Review with documents": (partial(client.review, documents=SOURCES), [["judge"], SEATS]),
    "Review with search": (partial(client.review, search=True), [["search"], ["judge"], SEATS]),
    "Standard `verify`": (client.verify, [["search"], ["judge"]]),
}


def rows(binaries, model, folder):
    with processes.tribunal(binaries, model, folder, DELAY_MS) as server:
        for name, (job, rounds) in JOBS.items():
            ratio, text = asyncio.run(against_floor(partial(job, server.url), rounds, model, 1))
            yield Row(name, text, "1.02 × floor", ratio <= 1.02)

    with processes.tribunal(binaries, model, folder, DELAY_MS) as server:
        job = partial(client.review, server.url)
        ratio, text = asyncio.run(against_floor(job, [SEATS], model, 200))
        peak = processes.megabytes(server.pid)
        name, target = "200 concurrent reviews", "1.15 × floor; 100 MB"
        yield Row(name, f"{text}; {peak:.0f} MB", target, ratio <= 1.15 and peak < 100)
        yield from throughput(server, folder)


async def against_floor(job, rounds, model, at_once):
    """The floor sends the very requests that the job sent, over connections that are open."""

    async def timed(works):
        began = time.perf_counter()
        await asyncio.gather(*works)
        return time.perf_counter() - began

    async def direct(posts):
        for stages in rounds:
            calls = zip(posts, stages, strict=False)
            await asyncio.gather(*(post(sent[stage]) for post, stage in calls))

    ours, floors, url = [], [], f"{model}/{DELAY_MS}/chat/completions"
    async with AsyncExitStack() as kept:
        connections = [
            [await kept.enter_async_context(client.connection(url)) for _ in SEATS]
            for _ in range(at_once)
        ]
        for _ in range(REPEATS):
            ours.append(await timed(job() for _ in range(at_once)))
            sent = json.loads(fetch(f"{model}/last"))
            floors.append(await timed(map(direct, connections)))
    took, floor = median(ours), median(floors)
    detail = f"{took:.3f} s against {floor:.3f} s; slowest {max(ours):.3f} s"
    return took / floor, f"{took / floor:.3f} × floor ({detail})"


def throughput(server, folder):
    answer = asyncio.run(client.post(server.url, client.LIST_TOOLS))
    listing = folder / "tools.json"
    listing.write_text(json.dumps(json.loads(answer)["result"]["tools"]))
    pids = (server.pid, os.getpid())
    before = list(map(processes.processor_seconds, pids))
    ours = asyncio.run(listings_a_second(server.url))
    spent = [
        processes.processor_seconds(pid) - start for pid, start in zip(pids, before, strict=True)
    ]
    in_server, in_client = (seconds / (ours * SECONDS) * 1e6 for seconds in spent)
    result = f"{in_server:.0f} µs in the server; {in_client:.0f} µs in the benchmark's client"
    yield Row("Processor time for one `tools/list`", result)
    baselines = {f"the same {len(answer) // 1000} KB of tools": [listing], "one bare tool": []}
    for name, arguments in baselines.items():
        with processes.python_server(folder, *arguments) as baseline:
            theirs = asyncio.run(listings_a_second(baseline.url))
        result = f"{ours / theirs:.1f} × ({ours:,.0f} a second against {theirs:,.0f})"
        measure = f"`tools/list` throughput, against Python listing {name}"
        yield Row(measure, result, "20 ×", ours >= 20 * theirs)


async def listings_a_second(url):
    async def ask():
        count = 0
        async with client.connection(url) as post:
            while time.perf_counter() < began + SECONDS:
                assert b'"inputSchema"' in await post(client.LIST_TOOLS)
                count += 1
        return count

    began = time.perf_counter()
    counts = await asyncio.gather(*(ask() for _ in range(CONNECTIONS)))
    return sum(counts) / (time.perf_counter() - began)
