"""What an agent is sent: a short summary, and a task where its client takes one."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx2
import pytest

from caller import TLS
from deployments import serving
from devtools import environment, tools
from devtools.shell import TOOLS, output
from fakes import PATIENCE
from terminal import lamps

ANSWER = "The bridge at Ashby has 100 lamps, all of them brass. The bridge at Elmby has 7 lamps."
SOURCE = f"{lamps('Ashby', 100)[:-1]}, all of them brass.\n{lamps('Elmby', 108)}"
ASKED = {"text": ANSWER, "strategy": "grounding", "detail": "summary"}


def test_a_summary_has_the_outcome_the_coverage_and_the_problem_in_1200_bytes(embedded, counting):
    asked = ASKED | {"documents": [{"title": "Survey of the bridges", "text": SOURCE}]}

    text = embedded.post("verify_document", **asked).json()["result"]["content"][0]["text"]

    assert len(text.encode()) <= 1200, text
    summary = json.loads(text)
    [claim] = summary["claims"]
    [problem] = claim["problems"]
    assert (summary["passed"], summary["coverage"]["checked"], claim["position"]) == (False, 2, 1)
    assert (problem["words"], problem["correction"]) == ("7", "108")
    assert problem["evidence"][0]["quote"] == lamps("Elmby", 108)
    assert summary["sources"][0]["title"] == "Survey of the bridges"


@pytest.fixture(params=["embedded", "stack"])
def owned(request, binaries, fakes, tmp_path):
    """A server's anonymous caller, and two owners' keys."""
    if request.param == "stack":
        stack = request.getfixturevalue("stack")
        yield stack.anonymous, stack.new_key(), stack.new_key()
        return
    with serving([binaries / "tribunal", "serve", "--listen"], fakes, tmp_path) as caller:
        env = environment.without_accounts() | {"TRIBUNAL_DATA_DIR": str(tmp_path)}
        create = [binaries / "tribunal", "keys", "create", "--owner"]
        yield caller, *(output([*create, name], env=env).strip() for name in ("ada", "ben"))


@contextmanager
def driving(url, key, act, **arguments):
    """Gives the task's id, and a function that waits for its outcome."""
    tools.ensure("clients")
    script = Path(__file__).with_name("tasks.mjs").read_text()
    command = [
        "node",
        "--input-type=module",
        "--eval",
        script,
        url,
        key,
        act,
        json.dumps(arguments),
    ]
    env = os.environ | {"PATH": tools.search_path()}
    with subprocess.Popen(command, env=env, cwd=TOOLS / "clients", stdout=subprocess.PIPE) as node:
        try:
            started = json.loads(node.stdout.readline())
            assert started["kind"] == "task"
            yield started["handle"]["taskId"], lambda: json.loads(node.stdout.readline())
        finally:
            node.kill()


def ask(url, key, method, task):
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {
            "extensions": {"io.modelcontextprotocol/tasks": {}}
        },
    }
    params = {"taskId": task, "_meta": meta}
    params |= {"inputResponses": {}} if method == "tasks/update" else {}
    headers = {"Authorization": f"Bearer {key}", "Accept": "application/json"}
    headers |= {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": method, "Mcp-Name": task}
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return httpx2.post(url, json=body, headers=headers, timeout=PATIENCE, verify=TLS).json()


def test_a_real_client_drives_a_task_to_its_end_and_cancels_another(owned, case):
    server, ada, ben = owned
    judge = case.hold("judge")
    with driving(server.url, ada, "settle", claim_text=case.claim, detail="full") as (task, end):
        judge.wait_until_reached()
        assert ask(server.url, ada, "tasks/get", task)["result"]["status"] == "working"
        assert "result" in ask(server.url, ada, "tasks/update", task)
        for method in ("tasks/get", "tasks/update", "tasks/cancel"):
            assert ask(server.url, ben, method, task)["error"]["code"] == -32602
        judge.open()
        outcome = end()
    result = outcome["result"]["structuredContent"]
    assert (outcome["status"], result["verdict"]) == ("completed", "true")
    assert server.with_key(ada).call("get_result", run_id=task, detail="full") == result

    case.hold("judge")
    with driving(server.url, ada, "cancel", claim_text=case.claim) as (task, end):
        assert end()["status"] == "cancelled"
    assert ask(server.url, ada, "tasks/get", task)["result"]["status"] == "cancelled"


def test_a_run_that_is_refused_once_read_is_a_completed_task_with_an_error(owned, case):
    server, ada, _ = owned
    asked = {"claim_text": case.claim, "documents": [{"text": case.evidence}], "max_cost_usd": 1e-6}
    run = server.with_key(ada).post("verify", **asked, wait_seconds=0).json()["result"]
    if not run["isError"]:
        task = run["structuredContent"]["run_id"]
        assert "COST_CAP_EXCEEDED" in server.with_key(ada).refusal("get_result", run_id=task)
        ended = ask(server.url, ada, "tasks/get", task)["result"]
        run = ended["result"]
        assert ended["status"] == "completed"
    assert run["isError"] and "COST_CAP_EXCEEDED" in run["content"][0]["text"]
