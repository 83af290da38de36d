"""Long drafts, from end to end: their calls, their cost and their findings."""

import json
import re

from fakes import judgement

CHECK = ["verify", "--document", "draft.md", "--evidence", "register.txt"]
WRONG_EVERY = 97


def draft(count):
    def sentence(n):
        return f"Lamp {n} weighs {n % 50 + (11 if n % WRONG_EVERY else 301)} pounds."

    paragraphs = (" ".join(map(sentence, range(n, n + 5))) for n in range(1, count, 5))
    return "\n\n".join(paragraphs)


def register(count):
    return "\n\n".join(f"No. {n}: a lamp, {n % 50 + 11} pounds." for n in range(1, count + 1))


def by_weight(request, _usual):
    """It runs for thousands of sentences, so the prompt is indexed once."""
    shown = request.memo.get("lamps") or request.memo.setdefault(
        "lamps", {re.findall(r"\d+", text)[0]: (id, text) for id, text in request.sentences.items()}
    )
    lamp, weight = re.findall(r"\d+", request.claim)
    id, text = shown[lamp]
    return judgement("true", [id]) if f" {weight} p" in text else judgement("false", refuting=[id])


def test_two_thousand_sentences_give_the_same_findings_embedded_and_on_the_stack(
    stack, terminal, counting
):
    counting.script["judge"] = by_weight
    terminal.write("draft.md", draft(2_000))
    terminal.write("register.txt", register(2_000))
    terminal.env["TRIBUNAL_ACCESS_KEY"] = stack.new_key()
    found = []
    for where in ([], ["--endpoint", stack.anonymous.url]):
        counting.requests.clear()
        result = json.loads(terminal(*CHECK, *where, "--json").stdout)
        assert (result["coverage"]["checked"], len(counting.requests)) == (2_000, 80)
        assert counting.requests[0].claim.startswith("Lamp 1 ")
        found.append([(own["start"], own["verdict"], own["problems"]) for own in result["claims"]])
    wrong = [n for n, own in enumerate(found[0], 1) if own[1] != "true"]
    assert found[0] == found[1] and wrong == list(range(WRONG_EVERY, 2_001, WRONG_EVERY))


def test_an_agent_reads_a_long_result_in_pages_with_the_problems_first(embedded, counting):
    counting.script["judge"] = by_weight
    first = embedded.run("verify_document", text=draft(500), documents=[{"text": register(500)}])
    later = range(2, first["page"]["of"] + 1)
    pages = [first, *(embedded.call("get_result", run_id=first["run_id"], page=n) for n in later)]
    positions = [own["position"] for page in pages for own in page["claims"]]
    assert positions[:5] == [96, 193, 290, 387, 484] and sorted(positions) == list(range(500))


def test_the_price_is_told_beforehand_and_a_run_past_the_cap_is_refused(
    terminal, counting, anywhere
):
    counting.script["judge"] = by_weight
    terminal.write("draft.md", draft(100))
    terminal.write("register.txt", register(100))
    said = " ".join(terminal(*CHECK, "--dry-run").stdout.split())
    assert "100 sentences: about 4 calls" in said and "go to openai/test-model." in said
    refusal = terminal(*CHECK, "--max-cost", "$0.001", code=1).stderr
    assert "about 4 calls" in refusal and "--max-cost 0.0" in refusal

    given = {"text": draft(100), "documents": [{"text": register(100)}]}
    expected = anywhere.run("verify_document", **given, dry_run=True)
    assert (expected["kind"], expected["calls"], "passed" in expected) == ("estimate", 4, False)
    assert "COST_CAP_EXCEEDED" in anywhere.refusal("verify_document", **given, max_cost_usd=0.001)
    assert counting.requests == []


def test_a_caller_cannot_raise_the_operators_cap(owner, counting):
    assert "$2.00 at most" in owner.refusal("verify", claim_text="A claim.", max_cost_usd=50)
