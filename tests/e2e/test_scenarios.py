"""One table of scenarios, which the embedded runner and the stack must both pass."""

import json
import threading
from contextlib import nullcontext
from dataclasses import dataclass, field

import pytest

from deployments import serving
from fakes import PATIENCE, WORD, HttpError, judgement, throttle

INVENTED_URL = "https://invented.example/proof"
NO_MODEL = HttpError(404, "The model does not exist.", "model_not_found")


@dataclass
class Scenario:
    tool: str
    expected: dict
    failures: dict = field(default_factory=dict)
    script: dict = field(default_factory=dict)
    crashes: str | None = None
    hangs: str | None = None
    never_asked: str | None = None
    never_said: tuple = ()
    searches: bool = False


def always(reply):
    return lambda _request, _usual: reply


def changed(**fields):
    return lambda _request, usual: usual | fields


def wrong_year(_request, usual):
    cited = usual["supporting"]
    problem = {"words": "March 2024", "kind": "contradicted", "sentences": cited}
    return usual | {"problems": [problem | {"correction": "9 March 2024"}]}


def asking_once(then):
    """A judge that cites a refutation and asks for more, and is `then` in the next round."""

    def judge(request, usual):
        if request.citing("ceremony"):
            return then(request, judgement("true", request.citing("reopened on")))
        word = WORD.search(request.prompt)[0]
        return judgement("inconclusive", [], usual["supporting"], [f"{word} ceremony"])

    def search(request, usual):
        return (
            f"A ceremony is planned at {request.prompt}." if "ceremony" in request.prompt else usual
        )

    return {"judge": judge, "wikipedia": search}


def skipping_and_then_failing(request, usual):
    return {"rulings": usual["rulings"][:1]} if len(request.claims) > 1 else NO_MODEL


def withheld(*seats):
    return {
        "status": "incomplete",
        "synthesis.overall_score": None,
        "synthesis.confidence": None,
        "synthesis.recommendation": None,
        "synthesis.analysis_incomplete": True,
        "synthesis.degraded_agents": list(seats),
        "human_review.required": True,
        "x_analysis.innovation_score": None if "X" in seats else 8,
        "z_analysis.ethics_score": None if "Z" in seats else 9,
        "cs_analysis.security_score": None if "CS" in seats else 7,
    }


NOT_CHECKED = {
    "status": "incomplete",
    "verdict": None,
    "confidence": None,
    "evidence": [],
    "passed": False,
    "caveats.0.code": "stage_failed",
    "human_review.required": True,
}
INCONCLUSIVE = {"status": "complete", "verdict": "inconclusive", "confidence": None, "evidence": []}

SCENARIOS = {
    "all well: a claim": Scenario(
        "verify",
        {
            "status": "complete",
            "verdict": "true",
            "confidence": 0.9,
            "evidence.0.supports": True,
            "evidence.0.source": "S1",
            "searches.0.source": "wikipedia",
            "tokens_used": 200,
            "passed": True,
            "caveats": [],
            "human_review.required": False,
        },
    ),
    "all well: a document": Scenario(
        "verify_document",
        {
            "status": "complete",
            "passed": True,
            "counts.true": 2,
            "claims.1.evidence.0.source": "S1",
            "caveats": [],
            "tokens_used": 200,
        },
    ),
    "one of a document's claims failed": Scenario(
        "verify_document",
        {
            "status": "incomplete",
            "passed": False,
            "claims.0.verdict": "true",
            "claims.1.verdict": None,
            "caveats.0.code": "stage_failed",
            "caveats.0.claim": 1,
        },
        failures={"judge": "PROVIDER_MODEL_NOT_FOUND"},
        script={"sitting": skipping_and_then_failing},
    ),
    "listing the sentences crashes": Scenario(
        "verify_document",
        {"status": "incomplete", "passed": False, "claims": [], "coverage.checked": 0},
        failures={"extract": "STAGE_FAILED"},
        crashes="extract",
        never_asked="judge",
    ),
    "true, with a problem": Scenario(
        "verify",
        {
            "verdict": "partially_true",
            "passed": False,
            "problems.0.kind": "contradicted",
            "problems.0.words": "March 2024",
            "problems.0.correction": "9 March 2024",
            "problems.0.evidence.0.source": "S1",
        },
        script={"judge": wrong_year},
    ),
    "a refutation that the second round leaves out": Scenario(
        "verify",
        {
            "status": "complete",
            "verdict": "true",
            "passed": False,
            "evidence.1.supports": False,
            "caveats.0.code": "refutation_dropped",
        },
        script=asking_once(then=changed()),
    ),
    "the second round failed": Scenario(
        "verify",
        {
            "status": "incomplete",
            "verdict": "inconclusive",
            "evidence.0.supports": False,
            "caveats.0.code": "follow_up_failed",
        },
        failures={"judge": "PROVIDER_MODEL_NOT_FOUND"},
        script=asking_once(then=always(NO_MODEL)),
    ),
    "a review's search crashes": Scenario(
        "run_full_trinity",
        {"status": "incomplete", "synthesis.overall_score": None, "z_analysis.ethics_score": 9},
        failures={"search": "STAGE_FAILED"},
        crashes="search",
        searches=True,
    ),
    "all well: a review": Scenario(
        "run_full_trinity",
        {
            "status": "complete",
            "synthesis.overall_score": 8.1,
            "synthesis.recommendation": "proceed",
            "synthesis.confidence": 0.8,
            "synthesis.degraded_agents": [],
            "cs_analysis.vulnerability_count": 1,
            "independence.independent": False,
            "tokens_used": 300,
        },
        never_asked="wikipedia",
    ),
    "all well: a consult": Scenario(
        "consult_agent_z",
        {
            "status": "complete",
            "ethics_score": 9,
            "ethical_concerns": ["Loans reveal who is away."],
        },
        never_asked="X",
    ),
    "one seat failed": Scenario(
        "run_full_trinity",
        withheld("CS") | {"cs_analysis.vulnerability_count": None},
        failures={"CS": "PROVIDER_MODEL_NOT_FOUND"},
        script={"CS": always(NO_MODEL)},
    ),
    "all seats failed": Scenario(
        "run_full_trinity",
        withheld("X", "Z", "CS") | {"findings": [], "synthesis.strengths": []},
        failures=dict.fromkeys(["X", "Z", "CS"], "PROVIDER_UNAVAILABLE"),
        script=dict.fromkeys(["X", "Z", "CS"], always(HttpError(503))),
        never_said=("/10",),
    ),
    "the judge failed": Scenario(
        "verify",
        NOT_CHECKED,
        failures={"judge": "PROVIDER_RATE_LIMITED"},
        script={"judge": always(throttle(seconds=7200))},
    ),
    "a veto with another seat failed": Scenario(
        "run_full_trinity",
        withheld("X")
        | {
            "synthesis.recommendation": "reject",
            "synthesis.veto_triggered": True,
            "synthesis.veto_reason": "It tracks children.",
        },
        failures={"X": "PROVIDER_MODEL_NOT_FOUND"},
        script={
            "X": always(NO_MODEL),
            "Z": changed(veto_triggered=True, veto_reason="It tracks children."),
        },
    ),
    "a seat crashes": Scenario(
        "run_full_trinity",
        withheld("Z") | {"synthesis.veto_triggered": None},
        failures={"Z": "STAGE_FAILED"},
        crashes="Z",
        never_said=("Loans reveal",),
    ),
    "the judge crashes": Scenario(
        "verify", NOT_CHECKED, failures={"judge": "STAGE_FAILED"}, crashes="judge"
    ),
    "a seat times out": Scenario(
        "run_full_trinity",
        withheld("X"),
        failures={"X": "STAGE_FAILED"},
        hangs="X",
        never_said=("Idle tools",),
    ),
    "nothing found": Scenario(
        "verify",
        INCONCLUSIVE | {"reason": "no_evidence", "sources": []},
        script={"wikipedia": always(None)},
        never_asked="judge",
    ),
    "every source down": Scenario(
        "verify",
        NOT_CHECKED
        | {"reason": None, "searches.0.outcome": "failed"}
        | {"caveats.0.code": "source_failed", "caveats.1.code": "stage_failed"},
        failures={"search": "SEARCH_UNAVAILABLE"},
        script={"wikipedia": always(HttpError(500))},
        never_asked="judge",
    ),
    "a sentence that was never retrieved": Scenario(
        "verify",
        INCONCLUSIVE | {"reason": "unsupported"},
        script={"judge": always(judgement("true", ["P9.9"]) | {"summary": f"See {INVENTED_URL}"})},
        never_said=(INVENTED_URL,),
    ),
}


@pytest.fixture(scope="module")
def faulty(binaries, fakes, tmp_path_factory):
    """`tribunal serve` has no way to crash on request, so this is the same server with one."""
    command = [binaries / "tribunal-faulty-server"]
    folder = tmp_path_factory.mktemp("faulty")
    with serving(command, fakes, folder, TRIBUNAL_STAGE_TIMEOUT="15") as caller:
        yield caller


@pytest.mark.parametrize("name", SCENARIOS)
def test_embedded(name, case, request):
    scenario = SCENARIOS[name]
    faults = {"crash": scenario.crashes, "hang": scenario.hangs}
    marker = "".join(f" {fault}-at-{stage}" for fault, stage in faults.items() if stage)
    play(scenario, request.getfixturevalue("faulty" if marker else "embedded"), case, marker)


@pytest.mark.parametrize("name", SCENARIOS)
def test_stack(name, case, stack, owner):
    scenario = SCENARIOS[name]
    history = play_on(stack, scenario, owner, case)
    assert history[-1]["type"] == "ExecutionSucceeded"
    lost = [event for event in history if event["type"].endswith(("Failed", "TimedOut"))]
    assert bool(lost) == bool(scenario.crashes or scenario.hangs), lost
    if scenario.hangs:
        assert "timed" in repr(lost).lower()


def test_the_three_seats_are_asked_at_once(anywhere, case):
    all_three = threading.Barrier(3, timeout=PATIENCE)

    def together(_request, usual):
        all_three.wait()
        return usual

    case.script = dict.fromkeys(["X", "Z", "CS"], together)
    assert anywhere.run("run_full_trinity", **case.concept)["status"] == "complete"
    assert sorted(request.stage for request in case.requests) == ["CS", "X", "Z"]


def play_on(stack, scenario, caller, case):
    """The execution's history."""
    case.script = {scenario.crashes: stack.crash, scenario.hangs: stack.freeze}
    # That function calls no model, so no fake can kill it.
    with stack.broken("ExtractFunction") if scenario.crashes == "extract" else nullcontext():
        return stack.history(play(scenario, caller, case)["run_id"])


def play(scenario, caller, case, marker=""):
    case.script |= scenario.script
    if scenario.tool == "verify":
        result = caller.run("verify", claim_text=case.claim + marker)
    elif scenario.tool == "verify_document":
        text = f"{case.claim} The {case.word} footbridge had repairs.{marker}"
        result = caller.run("verify_document", text=text)
    else:
        context = f"A pilot.{marker}"
        result = caller.run(
            scenario.tool, **case.concept, context=context, search=scenario.searches
        )

    assert {path: at(result, path) for path in scenario.expected} == scenario.expected
    failed = [stage for stage in result["stages"] if stage.get("error")]
    assert {stage["stage"]: stage["error"]["code"] for stage in failed} == scenario.failures
    assert all(stage["error"]["recovery_hint"] for stage in failed)
    assert all(evidence["quote"] == case.evidence for evidence in result.get("evidence", []))
    assert not [text for text in scenario.never_said if text in json.dumps(result)]
    assert bool(case.requests) == (scenario.crashes != "extract")
    assert not case.seen(scenario.never_asked)
    return result


def at(value, path):
    for step in path.split("."):
        value = value[int(step) if step.isdigit() else step]
    return value
