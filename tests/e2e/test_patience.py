"""A throttled key is waited for: in a Wait state on the stack, and in one process too."""

import json
import subprocess
from datetime import datetime, timedelta

import pytest

from caller import eventually
from deployments import MODEL, OPERATOR_KEY
from devtools import environment
from fakes import Meter, throttle
from test_workflow import bridges

JOBS = {
    "a claim's search": ("verify", "search"),
    "a claim's judge": ("verify", "judge"),
    "a sitting": ("verify_document", "judge"),
    "a review's search": ("run_full_trinity", "search"),
    "one seat": ("run_full_trinity", "Z"),
    "a lone seat": ("consult_agent_x", "X"),
}


def on_a_key_of_its_own(caller, case):
    """A key's pace outlives the test, and would slow the others."""
    return caller.with_headers({"X-Provider": MODEL, "X-Provider-Key": f"sk-proj-{case.word}"})


def throttle_once(case, stage, seconds):
    case.script[stage] = lambda _, usual: usual if case.seen(stage)[1:] else throttle(seconds)


def waits_in(history):
    """When each wait that a function returned was to end. ministack logs no Wait inside a Map."""
    details = [part for event in history for name, part in event.items() if "Succeeded" in name]
    outputs = [json.loads(part.get("output", "null")) for part in details]
    waits = [output for output in outputs if isinstance(output, dict) and "until" in output]
    return [datetime.fromisoformat(output["until"]) for output in waits]


@pytest.mark.parametrize("job", JOBS)
def test_a_long_wait_is_a_wait_state(job, stack, owner, case):
    tool, stage = JOBS[job]
    arguments = {
        "verify": {"claim_text": case.claim},
        "verify_document": {"text": case.claim},
        "run_full_trinity": case.concept | {"search": True},
        "consult_agent_x": case.concept,
    }[tool]
    throttle_once(case, stage, seconds=3)

    result = on_a_key_of_its_own(owner, case).run(tool, **arguments)

    assert result["status"] == "complete"
    history = stack.history(result["run_id"])
    assert history[-1]["type"] == "ExecutionSucceeded"
    # moto cuts a wait to whole seconds.
    assert max(waits_in(history)) < history[-1]["timestamp"] + timedelta(seconds=1)
    asked = [request.stage for request in case.requests if request.service == "openai"]
    # A review plans one search for its facts, and one for its seats.
    second_plan = ["search"] if tool == "run_full_trinity" else []
    assert sorted(asked) == sorted([*set(asked), stage, *second_plan])
    case.history = history


def test_more_sittings_than_a_minute_allows_are_all_checked(stack, owner, case):
    claims, ledger = bridges(case, 850)
    case.meter = Meter(30)

    result = on_a_key_of_its_own(owner, case).run(
        "verify_document", text=" ".join(claims), documents=ledger, search=False
    )
    result = owner.call("get_result", run_id=result["run_id"], detail="full")

    assert [claim["verdict"] for claim in result["claims"]] == ["true", "false"] * 425
    assert len(case.seen("judge")) == 34
    assert case.meter.refused < (len(case.requests) + case.meter.refused) / 4


def test_a_waiting_run_says_why_and_slows_no_other_key(anywhere, fakes, case):
    throttle_once(case, "judge", seconds=600)
    throttled = on_a_key_of_its_own(anywhere, case)
    run_id = throttled.start("verify", claim_text=case.claim)

    def is_waiting():
        running = throttled.call("get_result", run_id=run_id, wait_seconds=0)
        return "for openai's rate limit" in running["next_step"]

    eventually(is_waiting, "the run to say that it waits")
    other = fakes.new_case()
    result = on_a_key_of_its_own(anywhere, other).run("verify", claim_text=other.claim)

    assert result["verdict"] == "true" and is_waiting()
    assert throttled.call("cancel_run", run_id=run_id)["status"] == "cancelled"


def test_with_few_open_files_the_work_waits_and_no_provider_is_blamed(
    binaries, fakes, case, tmp_path
):
    claims, ledger = bridges(case, 200)
    (tmp_path / "draft.txt").write_text(" ".join(claims))
    (tmp_path / "survey.txt").write_text("\n".join(entry["text"] for entry in ledger))
    settings = {"TRIBUNAL_MODEL": MODEL, "OPENAI_API_KEY": OPERATOR_KEY, "TRIBUNAL_SOURCES": "none"}
    env = environment.without_accounts() | fakes.settings | settings
    # The runtime holds nine files itself, which leaves fewer than the sittings that go at once.
    limited = ["sh", "-c", 'ulimit -n 12 && exec "$@"', "sh", binaries / "tribunal", "verify"]
    words = ["--document", "draft.txt", "--evidence", "survey.txt"]

    done = subprocess.run(
        [*limited, *words, "--no-search"], env=env, cwd=tmp_path, capture_output=True, text=True
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert len(case.judged()) == 200
