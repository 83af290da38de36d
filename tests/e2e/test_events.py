"""The sample events, with no stack, through the emulator that `sam local invoke` runs."""

import json
import platform
import socket
from contextlib import suppress

import pytest

from deployments import MODEL, OPERATOR_KEY, serving
from devtools import environment
from devtools.shell import DIRECT, ROOT, TOOLS, Server, free_port
from fakes import PATIENCE

EVENTS = ROOT / "tests" / "events"
SENTENCE = "From base to lantern, the lighthouse stands 31 metres tall."


@pytest.fixture
def invoke(binaries, fakes, case, tmp_path, monkeypatch):
    monkeypatch.setattr(fakes, "case_in", lambda _: case)
    case.evidence = SENTENCE
    processor = "x86_64" if platform.machine() == "x86_64" else "arm64"
    emulator = next(TOOLS.glob(f"sam/lib/*/site-packages/samcli/local/rapid/*-{processor}"))
    if platform.system() != "Linux":
        pytest.skip("the runtime interface emulator is a Linux program")

    def invoke(name, event=None, key=OPERATOR_KEY, **variables):
        extra = fakes.settings | ({"OPENAI_API_KEY": key} if key else {})
        # Nothing listens at the AWS endpoint, so a call to a stack would fail.
        env = environment.for_emulator(f"http://127.0.0.1:{free_port()}") | {
            "AWS_SAM_LOCAL": "true",
            "TRIBUNAL_MODEL": MODEL,
            "TRIBUNAL_SOURCES": "none",
            "TRIBUNAL_EXTRA_SETTINGS": " ".join(f"{k}={v}" for k, v in extra.items()),
        }
        env |= json.loads((EVENTS / "env.json").read_text()).get(f"{name.title()}Function", {})
        port = free_port()
        command = [emulator, "--runtime-interface-emulator-address", f"127.0.0.1:{port}"]
        command += ["--runtime-api-address", f"127.0.0.1:{free_port()}"]
        command += [binaries / f"tribunal-{name}"]
        body = json.dumps(event).encode() if event else (EVENTS / f"{name}.json").read_bytes()
        url = f"http://127.0.0.1:{port}/2015-03-31/functions/function/invocations"
        with Server(command, env | variables, tmp_path / f"{name}.log") as server:
            server.wait_until(lambda: listens(port))
            return json.load(DIRECT.open(url, body, timeout=PATIENCE))

    return invoke


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def test_every_function_has_an_event():
    functions = {path.parent.name for path in ROOT.glob("functions/*/Cargo.toml")}
    assert {path.stem for path in EVENTS.glob("*.json")} == functions | {"env"}


def test_read(invoke):
    assert invoke("read")["Ok"]["text"] == "| Lake | Area | Depth |\n| Tarn | | 12 |"


def test_extract(invoke):
    answer = invoke("extract")
    assert answer["output"]["sittings"] == [0]
    assert '"calls": [[0, 1]]' in json.dumps(answer["recorded"])


def test_search(invoke, case):
    answer = invoke("search")
    assert answer["output"]["next"] == "judge" and not case.requests
    assert '"follows_whole": true' in json.dumps(answer["recorded"])


def test_judge(invoke):
    answer = invoke("judge")
    assert answer["output"]["next"] == "done"
    assert '"verdict": "true"' in json.dumps(answer["recorded"])


@pytest.mark.parametrize("seat", ["X", "Z", "CS"])
def test_seat(invoke, seat):
    assert f"The view of {seat}." in json.dumps(invoke("seat", TRIBUNAL_SEAT=seat)["recorded"])


def test_synthesis(invoke):
    assert invoke("synthesis")["result"]["synthesis"]["recommendation"] == "proceed"


def test_ingress(invoke):
    answer = invoke("ingress")
    result = json.loads(answer["body"])["result"]["structuredContent"]
    assert (answer["statusCode"], result["verdict"]) == (200, "true")


def test_smoke(invoke, binaries, fakes, tmp_path):
    with serving([binaries / "tribunal", "serve", "--listen"], fakes, tmp_path) as server:
        report = invoke("smoke", TRIBUNAL_SMOKE_URL=server.url)
    assert report["outcome"] == "PASS", report


def test_a_missing_key_or_a_stacks_event_is_explained(invoke):
    assert "OPENAI_API_KEY" in invoke("judge", key=None)["errorMessage"]
    assert "tests/events" in invoke("judge", {"run": "0" * 32})["errorMessage"]
