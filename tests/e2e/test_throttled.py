"""On a new account's quota of ten, with functions killed in mid-run, every run ends honestly."""

import threading
from collections import Counter
from pathlib import Path

import pytest

from caller import eventually
from deployments import DeployedStack
from devtools import tools
from devtools.emulator import Emulator
from devtools.shell import free_port
from fakes import PATIENCE

QUOTA = 10
SCORES = {
    "X": ("x_analysis", "innovation_score", 8),
    "Z": ("z_analysis", "ethics_score", 9),
    "CS": ("cs_analysis", "security_score", 7),
}
# Each run's tool, and the stages whose functions are killed while they call their model.
RUNS = [
    ("verify", ()),
    ("verify", ("search",)),
    ("verify", ("judge",)),
    ("verify_document", ()),
    ("verify_document", ("judge",)),
    ("run_full_trinity", ()),
    ("run_full_trinity", ("Z",)),
    ("run_full_trinity", ("X", "CS")),
    ("run_full_trinity", ()),
    ("run_full_trinity", ()),
]


class NamingThrottles(Emulator):
    @property
    def command(self):
        return [tools.python_of("ministack"), "-P", Path(__file__).with_name("naming_throttles.py")]


@pytest.fixture
def small(binaries, fakes, tmp_path):
    emulator = NamingThrottles(free_port(), tmp_path, concurrency_quota=QUOTA)
    with emulator.start() as server:
        yield DeployedStack(emulator, server.process.pid, binaries, fakes)


def test_throttled_stages_wait_and_killed_ones_are_reported(small, fakes):
    owner, released = small.new_owner(), threading.Event()
    cases = [fakes.new_case() for _ in RUNS]

    def held(is_killed):
        def answer(request, usual):
            released.wait(PATIENCE)
            return small.crash(request, usual) if is_killed else usual

        return answer

    # The first runs want eleven functions at once, and each holds its place until it is released.
    first, later = slice(0, 7), slice(7, None)
    for case, (_, killed) in zip(cases, RUNS, strict=True):
        case.script = {stage: held(stage in killed) for stage in ("search", *SCORES)}
        case.script["judge"] = held("judge" in killed)
    try:
        ids = [start(owner, *run) for run in zip(cases[first], RUNS[first], strict=True)]
        eventually(lambda: sum(len(case.requests) for case in cases) == QUOTA, "a full quota")
        assert owner.post("list_history").status_code == 429
    finally:
        released.set()
    ids += [start(owner, *run) for run in zip(cases[later], RUNS[later], strict=True)]

    histories = [small.history(run_id) for run_id in ids]
    assert "TooManyRequests" in repr(histories)
    for run_id, case, (tool, killed) in zip(ids, cases, RUNS, strict=True):
        result = owner.collect(run_id)
        failed = {s["stage"]: s["error"]["code"] for s in result["stages"] if s.get("error")}
        assert failed == dict.fromkeys(killed, "STAGE_FAILED")
        assert result["status"] == ("incomplete" if killed else "complete")
        assert result["saved_to_history"] == (not killed)
        if tool == "verify":
            assert result["verdict"] == (None if killed else "true")
        elif tool == "run_full_trinity":
            assert result["synthesis"]["overall_score"] == (None if killed else 8.1)
            for seat, (analysis, name, score) in SCORES.items():
                assert result[analysis][name] == (None if seat in killed else score)
        asked = Counter(request.stage for request in case.requests if request.service == "openai")
        assert set(asked.values()) == {1}, "a retry paid a provider twice"
    assert owner.call("list_history")["count"] == sum(not killed for _, killed in RUNS)


def start(owner, case, run):
    """Tries again while the function URL is throttled, as a client would."""
    tool, _ = run
    arguments = {
        "verify": {"claim_text": case.claim},
        "verify_document": {"text": case.claim},
        "run_full_trinity": case.concept,
    }[tool]

    def accepted():
        answer = owner.post(tool, **arguments, save_to_history=True, wait_seconds=0)
        return answer.status_code != 429 and answer.json()["result"]["structuredContent"]

    return eventually(accepted, "room for ingress")["run_id"]
