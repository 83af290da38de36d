"""Input at each limit is taken, and ten times that is refused, with memory capped."""

import json
import platform
import subprocess

import httpx2
import pytest

from caller import TLS
from deployments import MODEL, OPERATOR_KEY, serving
from devtools import environment
from fakes import PATIENCE

pytestmark = pytest.mark.skipif(platform.system() != "Linux", reason="only Linux caps all data")

MEGABYTE = 1024 * 1024
LONG_SENTENCE = f"The footbridge is {'very ' * 35}old".ljust(198, "e") + ". "


def within(megabytes):
    """The start of a command. Threads' stacks count too, so their number is fixed."""
    return ["sh", "-c", f'ulimit -d {megabytes * 1024}; TOKIO_WORKER_THREADS=2 exec "$@"', "sh"]


def prose(size, start=""):
    sentences = (f" Survey {n} counted {n % 97} lamps on pier {n % 89}." for n in range(size // 30))
    return (start + "".join(sentences)).ljust(size, "x")[:size]


def claim(case, **more):
    return "verify", {"claim_text": case.claim, "documents": [{"text": case.evidence}]} | more


def draft(case, text, **more):
    return "verify_document", {"text": text, "documents": [{"text": case.evidence}]} | more


def review(case, **more):
    return "consult_agent_z", case.concept | more


def handoff(size):
    lists = dict.fromkeys(["decisions", "artifacts", "pending", "blockers"], [])
    fields = {"agent_id": "a", "session_type": "review", "completed": [prose(size)]}
    return "coordination_handoff_create", fields | lists


# Each limit, and the call of that size. A record's own fields need a little of its limit.
LIMITS = {
    "claim": (2_000, lambda c, n: claim(c, claim_text=prose(n, c.claim))),
    "concept name": (200, lambda c, n: review(c, concept_name=prose(n))),
    "description": (30_000, lambda c, n: review(c, concept_description=prose(n, c.word))),
    "context": (30_000, lambda c, n: review(c, context=prose(n))),
    "prior reasoning": (30_000, lambda c, n: review(c, prior_reasoning=prose(n))),
    "document": (2_000_000, lambda c, n: draft(c, (LONG_SENTENCE * (n // 200))[:n])),
    "claims": (10_000, lambda c, n: draft(c, prose(5_000), max_claims=n)),
    "documents": (
        5_000,
        lambda c, n: claim(c, documents=[{"text": f"Pier {i} reopened."} for i in range(n)]),
    ),
    "evidence": (2 * MEGABYTE, lambda c, n: claim(c, documents=[{"text": prose(n, c.evidence)}])),
    "excluded domains": (
        100,
        lambda c, n: claim(c, exclude_domains=[f"site{i}.example" for i in range(n)]),
    ),
    "template": (
        240 * 1024,
        lambda c, n: (
            "register_custom_template",
            {"name": "Long", "agent_id": "Z", "content": prose(n)},
        ),
    ),
    "handoff": (15 * 1024, lambda c, n: handoff(n)),
}


@pytest.fixture(scope="module")
def capped(binaries, fakes, tmp_path_factory):
    folder, command = tmp_path_factory.mktemp("capped"), binaries / "tribunal"
    create = [command, "keys", "create", "--owner", "capped"]
    env = environment.without_accounts() | {"TRIBUNAL_DATA_DIR": str(folder)}
    key = subprocess.run(create, env=env, capture_output=True, text=True, check=True).stdout
    serve = [*within(256), command, "serve", "--listen"]
    settings = {"TRIBUNAL_COORDINATION": "on", "TRIBUNAL_SOURCES": "none"}
    with serving(serve, fakes, folder, **settings) as caller:
        yield caller.with_key(key.strip())


@pytest.fixture(autouse=True)
def one_case(fakes, case, monkeypatch):
    """A long draft does not hold the case's word."""
    monkeypatch.setattr(fakes, "case_in", lambda _: case)


@pytest.mark.parametrize("name", LIMITS)
def test_a_field(name, capped, case):
    limit, make = LIMITS[name]

    tool, arguments = make(case, 10 * limit)
    assert "INPUT_TOO_LARGE" in capped.post(tool, **arguments).text
    assert not case.requests

    tool, arguments = make(case, limit)
    result = capped.call(tool, **arguments)
    if "run_id" in result:
        result = capped.collect(result["run_id"])
        assert not [stage for stage in result["stages"] if stage.get("error")]
        assert case.requests


def test_a_request_body(capped):
    def post(size):
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).ljust(size)
        headers = {"Content-Type": "application/json"}
        return httpx2.post(capped.url, content=body, headers=headers, timeout=PATIENCE, verify=TLS)

    assert post(40 * MEGABYTE).status_code == 413
    assert post(4 * MEGABYTE).json()["result"]["tools"]


def test_a_file(binaries, fakes, case, tmp_path):
    page = tmp_path / "page.html"
    env = environment.without_accounts() | fakes.settings
    env |= {"TRIBUNAL_MODEL": MODEL, "OPENAI_API_KEY": OPERATOR_KEY, "TRIBUNAL_SOURCES": "none"}
    command = [*within(512), binaries / "tribunal", "verify", case.claim, "--evidence", page]

    # A page with a picture inside it is mostly not text.
    head = f'<p>{case.evidence}</p><img src="data:image/png;base64,'
    # Reading the largest file that is allowed would take a debug build minutes.
    page.write_text(head.ljust(16 * MEGABYTE - 2, "A") + '">')
    taken = subprocess.run(command, env=env, capture_output=True, text=True)
    assert taken.returncode == 0 and case.evidence in taken.stdout, taken.stderr

    with page.open("ab") as file:
        file.truncate(1280 * MEGABYTE)
    refused = subprocess.run(command, env=env, capture_output=True, text=True)
    assert refused.returncode == 1 and "larger than 128 MB" in refused.stderr
