"""What ministack would let pass: the workflow runs in moto, and every AWS call is held to IAM."""

import base64
import json
import re
from collections import Counter

import pytest

import iam
import parameters
import test_patience
import test_workflow
from caller import eventually
from deployments import MODEL, OPERATOR_KEY
from devtools.shell import ROOT
from test_scenarios import SCENARIOS, play_on
from watched import watched_stack


@pytest.fixture(scope="module")
def strict(binaries, fakes, tmp_path_factory):
    with watched_stack(binaries, fakes, tmp_path_factory.mktemp("strict")) as stack:
        parameters.change(stack, Coordination="on", SmokeUrl=stack.anonymous.url)
        yield stack


@pytest.fixture
def owner(strict):
    return strict.new_owner()


@pytest.fixture(autouse=True)
def every_call_is_allowed(strict):
    yield
    calls, strict.calls[:] = strict.calls[:], []
    ids = {name: id for id, name in strict.functions.items()}
    needed = {(ids[call.function], need) for call in calls for need in iam.needs(call)}
    roles = {id: role(strict, id) for id in {id for id, _ in needed}}
    assert [(id, need) for id, need in needed if not iam.allows(roles[id], need)] == []


def role(stack, function):
    return iam.statements(stack.aws("iam"), stack.configuration(function)["Role"])


def callers(stack):
    names = {call.function for call in stack.calls}
    return {id for id, name in stack.functions.items() if name in names}


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(name, case, strict, owner):
    history = play_on(strict, SCENARIOS[name], owner, case)
    assert history[-1]["type"] == "ExecutionSucceeded"
    assert "SynthesisFunction" in callers(strict)


def test_the_other_paths_through_the_workflow(strict, owner, fakes):
    test_workflow.test_a_review_with_search_cites_what_was_found(owner, fakes.new_case())
    test_workflow.test_an_undecided_judge_gets_one_follow_up_round(owner, fakes.new_case())
    test_workflow.test_a_crash_in_one_sitting_leaves_the_others_standing(
        strict, owner, fakes.new_case()
    )
    for seat in ("x", "z", "cs"):
        result = owner.run(f"consult_agent_{seat}", **fakes.new_case().concept)
        assert result["status"] == "complete"
        assert strict.history(result["run_id"])[-1]["type"] == "ExecutionSucceeded"
    assert callers(strict) == set(strict.functions) - {"SmokeFunction", "ReadFunction"}


@pytest.mark.parametrize("job", test_patience.JOBS)
def test_the_waits_and_the_shared_pace(job, strict, owner, case):
    test_patience.test_a_long_wait_is_a_wait_state(job, strict, owner, case)
    assert "WaitStateEntered" in {event["type"] for event in case.history}
    written = [call.body for call in strict.calls if call.target.endswith(".UpdateItem")]
    assert any(body["Key"]["pk"]["S"].startswith("pace#") for body in written)


def test_ingress_hands_a_file_to_the_read_function(strict, owner, case):
    file = {"name": "survey.txt", "data": base64.b64encode(case.evidence.encode()).decode()}
    assert owner.run("verify", claim_text=case.claim, documents=[file], search=False)["passed"]
    assert any(strict.functions["ReadFunction"] in call.target for call in strict.calls)


def test_records_callers_keys_and_cancelling(strict, owner, case):
    saved = owner.run("verify", claim_text=case.claim, save_to_history=True)
    assert saved["saved_to_history"] and owner.call("list_history")["count"] == 1
    owner.call("register_custom_template", name="Mine", agent_id="Z", content="Be kind.")
    lists = dict.fromkeys(["completed", "decisions", "artifacts", "pending", "blockers"], ["x"])
    owner.call("coordination_handoff_create", agent_id="a", session_type="review", **lists)
    assert owner.call("coordination_team_status")["total_handoffs"] == 1
    for kind in ("history", "template", "handoff"):
        owner.call("delete_records", kind=kind, all=True)

    own = {"X-Provider": "openai/test-model", "X-Provider-Key": "sk-proj-caller"}
    stranger = strict.anonymous.with_headers(own)
    assert stranger.run("run_full_trinity", **case.concept, search=True)["status"] == "complete"
    assert stranger.run("verify_document", text=case.claim)["status"] == "complete"

    gate = case.hold("judge")
    run_id = owner.start("verify", claim_text=case.claim)
    gate.wait_until_reached()
    assert owner.call("get_result", run_id=run_id, wait_seconds=0)["status"] == "running"
    assert owner.call("cancel_run", run_id=run_id)["status"] == "cancelled"
    assert "AWSStepFunctions.StopExecution" in {call.target for call in strict.calls}


def test_the_smoke_check_passes_with_the_key_that_the_stack_made(strict, fakes, case, monkeypatch):
    monkeypatch.setattr(fakes, "case_in", lambda _: case)
    reply = strict.aws("lambda").invoke(
        FunctionName=strict.functions["SmokeFunction"], Payload="{}"
    )
    report = json.load(reply["Payload"])
    assert report["outcome"] == "PASS", report
    assert "SmokeFunction" in callers(strict)


def test_no_role_has_a_wildcard_action_or_more_than_its_own_secrets(strict):
    roles = {id: role(strict, id) for id in strict.functions}
    roles["Workflow"] = iam.statements(strict.aws("iam"), strict.workflow["roleArn"])
    actions = [a for found in roles.values() for s in found for a in iam.listed(s["Action"])]
    assert actions and not [action for action in actions if "*" in action or "?" in action]

    def allowed(need):
        return {id for id, found in roles.items() if iam.allows(found, need)}

    read = "secretsmanager:GetSecretValue"
    assert allowed(iam.Need(read, strict.outputs["SearchKeysSecret"])) == {"SearchFunction"}
    without = {"IngressFunction", "SynthesisFunction", "SmokeFunction", "ReadFunction", "Workflow"}
    assert allowed(iam.Need(read, strict.outputs["ModelKeysSecret"])) == set(roles) - without
    table = strict.aws("dynamodb").describe_table(TableName=strict.outputs["RecordsTableName"])
    keys = (table["Table"]["TableArn"], ("access-keys",))
    assert allowed(iam.Need("dynamodb:GetItem", *keys)) == {"IngressFunction"}
    assert allowed(iam.Need("dynamodb:PutItem", *keys)) == set()
    reader = strict.configuration("ReadFunction")["FunctionArn"]
    assert allowed(iam.Need("lambda:InvokeFunction", reader)) == {
        "IngressFunction",
        "SearchFunction",
    }
    granted = [
        action for statement in roles["ReadFunction"] for action in iam.listed(statement["Action"])
    ]
    assert all(action.startswith("logs:") for action in granted)
    tasks = set(re.findall(r'"Resource": *"([^"]+)"', strict.workflow["definition"]))
    assert len(tasks) == 7
    assert all(allowed(iam.Need("lambda:InvokeFunction", arn)) == {"Workflow"} for arn in tasks)


@pytest.fixture
def keyless(strict):
    strict.emulator.put_secret(strict.outputs["ModelKeysSecret"], {})
    parameters.change(strict, Model="")
    yield strict
    strict.set_operator_key(OPERATOR_KEY)
    parameters.change(strict, Model=MODEL)


def test_each_function_that_asks_the_default_model_on_bedrock_may(keyless, owner, case):
    assert owner.run("verify_document", text=case.claim)["status"] == "complete"
    assert owner.run("run_full_trinity", **case.concept)["status"] == "complete"

    functions = {"search": "Search", "judge": "Judge"}
    functions |= {"X": "SeatX", "Z": "SeatZ", "CS": "SeatCs"}
    asked = [request for request in case.requests if request.stage != "wikipedia"]
    assert {request.stage for request in asked} == set(functions)
    for request in asked:
        assert re.match(r"AWS4-HMAC-SHA256 \S+/us-east-1/bedrock/aws4_request", request.key)
        needs = iam.bedrock_needs(re.search("/model/(.+)/converse", request.raw)[1])
        statements = role(keyless, f"{functions[request.stage]}Function")
        assert [need for need in needs if not iam.allows(statements, need)] == []
        assert not iam.allows(statements, iam.Need("aws-marketplace:Subscribe", "*"))
        assert not any(iam.allows(role(keyless, "IngressFunction"), need) for need in needs)


@pytest.mark.parametrize("kind", ["claim", "review"])
def test_the_manual_counts_what_a_run_uses(kind, strict, owner, case):
    tool, arguments = {
        "claim": ("verify", {"claim_text": case.claim}),
        "review": ("run_full_trinity", case.concept),
    }[kind]
    strict.calls.clear()
    run_id = owner.start(tool, **arguments)
    events = Counter(event["type"] for event in strict.history(run_id))
    eventually(lambda: owner.call("get_result", run_id=run_id)["status"] == "complete", "a result")

    # AWS also bills the start and the end of an execution.
    transitions = 2 + sum(n for name, n in events.items() if name.endswith("StateEntered"))
    operations = Counter(call.target.partition(".")[2] for call in strict.calls)
    actions = Counter(need.action for call in strict.calls for need in iam.needs(call))
    reads = operations["GetItem"] + operations["Query"]
    written = sum(actions[f"dynamodb:{verb}Item"] for verb in ("Put", "Update", "Delete"))
    counted = {
        "State transitions": str(transitions),
        "DynamoDB reads; items written; batches of deletes": (
            f"{reads}; {written}; {operations['BatchWriteItem']}"
        ),
    }
    manual = (ROOT / "docs" / "operations.md").read_text()
    column = 1 if kind == "claim" else 2
    stated = {row: re.search(rf"\| {row} \| (.*) \| (.*) \|", manual)[column] for row in counted}
    assert counted == stated, (operations, actions)
