"""infra/deploy against an emulator, from a repository of its own."""

import hashlib
import json
import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from caller import Caller
from checkouts import new_operator
from deployments import OPERATOR_KEY
from devtools.emulator import Emulator
from devtools.shell import free_port
from fakes import HttpError

pytestmark = pytest.mark.timeout(3600)

QUESTION = re.compile(r"(\? \[\S+\]|\(not shown\):) $")


@pytest.fixture(scope="module")
def operator(target_folder, tmp_path_factory):
    with new_operator(target_folder, tmp_path_factory.mktemp("deploy")) as operator:
        operator.env["AWS_ENDPOINT_URL"] = operator.emulator.endpoint
        yield operator


@pytest.fixture
def case(case, fakes, monkeypatch):
    """The checks' text holds no case's word."""
    monkeypatch.setattr(fakes, "case_in", lambda _: case)
    return case


@pytest.fixture
def on_fakes(fakes):
    extra = " ".join(f"{name}={value}" for name, value in fakes.settings.items())
    return ["Sources=none", f"ExtraSettings={extra}"]


@pytest.fixture
def after_aws_login(tmp_path):
    """What `aws login` leaves: a profile and a cached session, with no key in the environment."""
    session = "arn:aws:iam::000000000000:user/operator"
    (tmp_path / "config").write_text(f"[default]\nlogin_session = {session}\n")
    proof_key = ec.generate_private_key(ec.SECP256R1()).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    credentials = dict.fromkeys(["accessKeyId", "secretAccessKey", "sessionToken"], "local")
    token = {
        "accessToken": credentials | {"accountId": "0" * 12, "expiresAt": "2099-01-01T00:00:00Z"},
        "tokenType": "aws_sigv4",
        "refreshToken": "unused",
        "clientId": "arn:aws:signin:::devtools/same-device",
        "dpopKey": proof_key.decode(),
    }
    name = hashlib.sha256(session.encode()).hexdigest()
    (tmp_path / f"{name}.json").write_text(json.dumps(token))
    return {
        "AWS_CONFIG_FILE": str(tmp_path / "config"),
        "AWS_LOGIN_CACHE_DIRECTORY": str(tmp_path),
        "AWS_ACCESS_KEY_ID": None,
        "AWS_SECRET_ACCESS_KEY": None,
    }


def environment(operator, **changes):
    return {name: value for name, value in (operator.env | changes).items() if value is not None}


def deploy(operator, *words, **changes):
    command, env = [operator.checkout / "infra/deploy", *words], environment(operator, **changes)
    return subprocess.run(command, env=env, input="", capture_output=True, text=True)


def deploy_at_a_terminal(operator, words, answers, **changes):
    """The exit code, and all that the terminal showed. A question too many fails."""
    command, env = [operator.checkout / "infra/deploy", *words], environment(operator, **changes)
    keyboard, terminal = pty.openpty()
    ends = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    shown, answers = "", list(answers)
    with subprocess.Popen(command, env=env, start_new_session=True, **ends) as process:
        os.close(terminal)
        # Linux ends a terminal's output with an error.
        with open(keyboard, "r+b", buffering=0) as screen, suppress(OSError):
            while chunk := screen.read(4096):
                shown += chunk.decode(errors="replace")
                if QUESTION.search(shown):
                    screen.write(f"{answers.pop(0)}\n".encode())
    assert not answers, shown
    return process.returncode, shown


def test_each_failed_precondition_gives_its_remedy_and_creates_nothing(
    operator, case, on_fakes, tmp_path
):
    def refusal(*words, **changes):
        done = deploy(operator, *on_fakes, *words, **changes)
        assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
        assert operator.stacks() == [] and operator.aws("s3").list_buckets()["Buckets"] == []
        assert operator.git("status", "--porcelain") == "" and OPERATOR_KEY not in done.stderr
        return done.stderr.rpartition("error: ")[2]

    assert "`aws login`" in refusal(AWS_ACCESS_KEY_ID=None, AWS_SECRET_ACCESS_KEY=None)
    assert "AWS_PROFILE" in refusal("--account", "111111111111")
    assert "--region" in refusal(AWS_REGION=None, AWS_DEFAULT_REGION=None)
    assert "Model=anthropic" in refusal()
    assert "need OPENAI_API_KEY" in refusal("Model=openai")
    assert "`Modle`" in refusal("Modle=openai")
    assert "AlarmEmail" in refusal("Model=openai", "MonthlyBudget=50")
    assert "IngressConcurrency=0" in refusal("Model=openai", "IngressConcurrency=950")

    small = Emulator(free_port(), tmp_path, concurrency_quota=4)
    with small.start():
        assert "service-quotas" in refusal("Model=openai", AWS_ENDPOINT_URL=small.endpoint)

    case.script["probe"] = lambda *_: HttpError(401, "The key is wrong.", "invalid_api_key")
    said = refusal("Model=openai", OPENAI_API_KEY=OPERATOR_KEY)
    assert "nothing was changed" in said and "OPENAI_API_KEY" in said
    form = "Model use case details have not been submitted for this account."
    case.script["probe"] = lambda *_: HttpError(404, form)
    assert "use-case form" in refusal("Model=bedrock")


def test_three_answers_give_a_working_stack_and_a_second_run_updates_it(
    operator, case, on_fakes, after_aws_login, binaries
):
    def deployed():
        (stack,) = [stack for stack in operator.stacks() if stack["StackName"] == "tribunal"]
        return {given["ParameterKey"]: given["ParameterValue"] for given in stack["Parameters"]}

    no_region = {"AWS_REGION": None, "AWS_DEFAULT_REGION": None}
    answers = ["", "openai", OPERATOR_KEY]
    code, shown = deploy_at_a_terminal(operator, on_fakes, answers, **no_region, **after_aws_login)

    assert code == 0 and OPERATOR_KEY not in shown, shown
    assert operator.git("status", "--porcelain") == ""
    assert {request.key for request in case.requests} == {OPERATOR_KEY}
    assert [r.stage for r in case.requests][0] == "probe" and case.seen("judge") and case.seen("Z")
    first = deployed()
    assert (first["SmokeState"], first["IngressConcurrency"]) == ("ENABLED", "20")
    server = json.loads(shown[shown.rindex('{\r\n  "mcpServers"') :])["mcpServers"]["tribunal"]
    caller = Caller(server["url"], server["headers"])

    def verdict():
        documents = [{"text": case.evidence}]
        return caller.run("verify", claim_text=case.claim, documents=documents)["verdict"]

    assert verdict() == "true"
    table = operator.emulator.stack("tribunal").outputs["RecordsTableName"]
    listing = [binaries / "tribunal", "keys", "list", "--json", "--table", table]
    keys = subprocess.check_output(listing, env=environment(operator, **after_aws_login))
    assert [key["owner"] for key in json.loads(keys)] == ["me"]

    code, shown = deploy_at_a_terminal(operator, ["Anonymous=none"], [], **no_region)

    assert code == 0 and "Use the access key that you have" in shown, shown
    assert operator.git("status", "--porcelain") == ""
    assert deployed() == first | {"Anonymous": "none"}
    assert (operator.health()["anonymous"], verdict()) == ("none", "true")
