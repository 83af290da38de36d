"""Runs on the stack go through Step Functions and the separate functions."""

import re

from caller import eventually
from deployments import digest, streaming_ingress
from fakes import judgement

SEATS = ["SeatCsFunction", "SeatXFunction", "SeatZFunction"]


def test_a_claim_passes_through_search_judge_and_synthesis(stack, owner, case):
    result = owner.run("verify", claim_text=case.claim)

    assert result["verdict"] == "true"
    assert [evidence["quote"] for evidence in result["evidence"]] == [case.evidence]
    assert result["sources"][0]["url"].startswith("https://en.wikipedia.org/wiki/")
    invoked = stack.invoked(result["run_id"])
    assert invoked == ["SearchFunction", "JudgeFunction", "SynthesisFunction"]


def test_a_review_passes_through_three_seats_and_synthesis(stack, owner, case):
    result = owner.run("run_full_trinity", **case.concept)

    assert result["synthesis"]["recommendation"] == "proceed"
    *seats, last = stack.invoked(result["run_id"])
    assert (sorted(seats), last) == (SEATS, "SynthesisFunction")


def test_a_review_with_search_cites_what_was_found(anywhere, case):
    def citing(request, usual):
        usual["findings"][0]["sentences"] = request.citing(case.evidence)
        return usual

    case.script["X"] = citing
    result = anywhere.run("run_full_trinity", **case.concept, search=True)

    quotes = {f["seat"]: [e["quote"] for e in f["evidence"]] for f in result["findings"]}
    assert quotes == {"X": [case.evidence], "Z": [], "CS": []}


def test_an_undecided_judge_gets_one_follow_up_round(anywhere, case):
    later = f"At a ceremony in May 2025, the mayor reopened the {case.word} footbridge."

    def judge(request, _usual):
        if refuting := request.citing(later):
            return judgement("false", refuting=refuting)
        return judgement("inconclusive", follow_up=[f"{case.word} ceremony"])

    case.script = {
        "judge": judge,
        "wikipedia": lambda request, usual: later if "ceremony" in request.prompt else usual,
    }
    result = anywhere.run("verify", claim_text=case.claim)

    assert (result["status"], result["verdict"]) == ("complete", "false")
    assert [(e["supports"], e["quote"]) for e in result["evidence"]] == [(False, later)]
    assert [stage["stage"] for stage in result["stages"]] == ["search", "judge"] * 2


def test_a_judge_that_always_wants_more_is_stopped(anywhere, case):
    def undecided(_request, _usual):
        return judgement("inconclusive", follow_up=[f"{case.word} round{len(case.seen('judge'))}"])

    def something_new(request, usual):
        found = re.search(r"round\d+", request.prompt)
        return f"A {found[0]} survey looked at the {case.word} footbridge." if found else usual

    case.script = {"judge": undecided, "wikipedia": something_new}
    result = anywhere.run("verify", claim_text=case.claim)

    assert (result["status"], result["verdict"]) == ("complete", "inconclusive")
    assert len(case.seen("judge")) == 2


def test_a_document_of_fifty_claims_completes(stack, owner, case):
    claims, ledger = bridges(case, 50)
    result = owner.run(
        "verify_document", text=" ".join(claims), max_claims=50, documents=ledger, search=False
    )

    assert (result["status"], result["claims_not_checked"]) == ("complete", 0)
    assert [claim["passage"] for claim in result["claims"]] == claims
    assert [claim["verdict"] for claim in result["claims"]] == ["true", "false"] * 25
    for number, claim in enumerate(result["claims"], 101):
        assert f"bridge {number} " in claim["evidence"][0]["quote"]
    assert stack.invoked(result["run_id"]).count("JudgeFunction") == 2


def test_a_crash_in_one_sitting_leaves_the_others_standing(stack, owner, case):
    claims, ledger = bridges(case, 27)
    judge = case.script["judge"]

    def crash_on_the_second(request, usual):
        return (stack.crash if claims[26] == request.claim else judge)(request, usual)

    case.script["judge"] = crash_on_the_second
    result = owner.run("verify_document", text=" ".join(claims), documents=ledger, search=False)

    assert result["status"] == "incomplete"
    assert [claim["verdict"] for claim in result["claims"]] == [
        *["true", "false"] * 12,
        "true",
        None,
        None,
    ]


def test_cancelling_stops_the_execution_and_erases_the_run(stack, owner, case):
    gate = case.hold("search")
    run_id = owner.start("verify", claim_text=case.claim)
    gate.wait_until_reached()
    assert stack.sealed_parts(run_id)

    assert owner.call("cancel_run", run_id=run_id)["status"] == "cancelled"
    assert stack.execution(run_id)["status"] == "ABORTED"
    assert not stack.sealed_parts(run_id)

    # The function outlives its execution, and must not bring the run back.
    gate.open()
    eventually(lambda: digest(run_id) in stack.log("SearchFunction"), "the function to end")
    assert not stack.sealed_parts(run_id)
    assert owner.call("get_result", run_id=run_id)["status"] == "cancelled"
    assert not case.seen("judge")


def test_an_execution_that_dies_gives_an_incomplete_result(stack, owner, case):
    gate = case.hold("judge")
    run_id = owner.start("verify", claim_text=case.claim)
    gate.wait_until_reached()
    stack.aws("stepfunctions").stop_execution(executionArn=stack.execution(run_id)["executionArn"])

    result = owner.call("get_result", run_id=run_id, wait_seconds=0)

    assert (result["status"], result["verdict"]) == ("incomplete", None)


def test_a_run_started_on_one_instance_is_collected_on_another(stack, case, tmp_path):
    key = stack.new_key()
    gate = case.hold("judge")
    with streaming_ingress(stack, tmp_path) as first:
        running = first.with_key(key).call("verify", claim_text=case.claim, wait_seconds=0)
    assert running["status"] == "running" and "verdict" not in running

    gate.open()
    assert stack.anonymous.with_key(key).collect(running["run_id"])["verdict"] == "true"


def test_history_outlives_the_run_and_is_its_owners_alone(stack, owner, case):
    result = owner.run("run_full_trinity", **case.concept, save_to_history=True)
    run_id = result["run_id"]
    assert result["saved_to_history"]
    stranger = stack.new_owner()
    assert stranger.refusal("get_result", run_id=run_id).startswith("NOT_FOUND")

    stack.history(run_id)
    expire(stack, run_id)

    assert [entry["run_id"] for entry in owner.call("list_history")["entries"]] == [run_id]
    assert owner.call("get_result", run_id=run_id) == result
    assert stranger.call("list_history")["count"] == 0
    assert stranger.refusal("get_result", run_id=run_id).startswith("NOT_FOUND")

    owner.call("delete_records", kind="history", id=run_id)
    assert owner.call("list_history")["count"] == 0
    assert owner.refusal("get_result", run_id=run_id).startswith("NOT_FOUND")


def bridges(case, count):
    """Claims about lengths, of which every second is false, and the documents that say so."""
    numbers = range(101, 101 + count)
    claims = [f"Bridge {n} of {case.word} is {n + 200} metres long." for n in numbers]
    lengths = {n: n + (200 if n % 2 else 400) for n in numbers}
    facts = {n: f"Surveyors measured bridge {n} at {lengths[n]} metres." for n in numbers}

    def judge(request, _usual):
        number = numbers[claims.index(request.claim)]
        cited = request.citing(facts[number])
        return judgement("true", supporting=cited) if number % 2 else judgement("false", [], cited)

    case.script["judge"] = judge
    return claims, [{"title": f"Survey {n}", "text": fact} for n, fact in facts.items()]


def expire(stack, run_id):
    """Deletes a run's short-lived items, as DynamoDB does when their time is up."""
    dynamodb, table = stack.aws("dynamodb"), stack.outputs["RunsTableName"]
    names = [
        key["AttributeName"]
        for key in dynamodb.describe_table(TableName=table)["Table"]["KeySchema"]
    ]
    items = [item for item in stack.items("Runs") if digest(run_id) in repr(item)]
    assert items
    for item in items:
        dynamodb.delete_item(TableName=table, Key={name: item[name] for name in names})
