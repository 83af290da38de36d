"""infra/release against an emulator, from a repository of its own with real commits and builds."""

import hashlib
import io
import json
import shlex
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

from caller import Caller
from checkouts import new_operator
from deployments import MODEL, OPERATOR_KEY
from fakes import HttpError

pytestmark = pytest.mark.timeout(3600)


@pytest.fixture(scope="module")
def operator(target_folder, tmp_path_factory):
    with new_operator(target_folder, tmp_path_factory.mktemp("release")) as operator:
        yield operator


def receipt(done):
    assert done.returncode == 0, done.stderr
    return json.loads(Path(done.stdout.strip()).read_text())


def test_bad_input_stops_a_release_before_anything_changes(operator):
    def refusal(done):
        assert done.returncode == 1 and "Traceback" not in done.stderr
        assert operator.stacks() == []
        return done.stderr

    stray = operator.checkout / "notes.txt"
    stray.write_text("unfinished")
    assert "dirty" in refusal(operator.release())
    stray.unlink()
    assert "not 111111111111" in refusal(operator.release("--account", "111111111111"))
    assert "--account" in refusal(operator.run("infra/release", "deploy", "--env", "prod"))
    assert "OAuthScope" in refusal(operator.release("OAuthIssuer=https://issuer.example"))
    assert "`Modle`" in refusal(operator.release("Modle=openai"))
    assert "none, byok, hosted" in refusal(operator.release("Anonymous=all"))
    assert "no ledger" in refusal(operator.local("infra/release", "rollback"))

    script = operator.checkout / "infra" / "careless.sh"
    script.write_text("#!/bin/sh\necho $1\n")
    operator.git("add", "--all")
    operator.commit()
    assert "shellcheck  FAILED" in refusal(operator.release())
    operator.git("reset", "--quiet", "--hard", "HEAD~")


def test_releases_are_proven_and_a_failed_one_is_rolled_back(operator, fakes, case, monkeypatch):
    monkeypatch.setattr(fakes, "case_in", lambda _: case)
    extra = " ".join(f"{name}={value}" for name, value in fakes.settings.items())
    first = operator.commit()

    # A new stack has no key yet, so it is healthy and cannot infer.
    keyless = operator.release(f"Model={MODEL}", "Sources=none", f"ExtraSettings={extra}")
    assert keyless.returncode == 1 and "Not proven: claim, seats." in keyless.stderr
    assert "no good receipt" in keyless.stderr and operator.health()["status"] == "ok"
    for name, key in {"OPENAI_API_KEY": OPERATOR_KEY, "GROQ_API_KEY": "gsk_other"}.items():
        done = operator.local("infra/set-key", name, input=f"{key}\n")
        assert done.returncode == 0 and key not in done.stdout + done.stderr
    pasted = operator.local("infra/set-key", "OPENAI_API_KEY", "sk-proj-pasted")
    assert pasted.returncode == 1 and "pasted" not in pasted.stderr

    good = receipt(operator.release())
    assert (good["outcome"], good["commit"], good["smoke"]["serving"]) == ("proven", first, first)
    assert good["checks"]["passed"] == ["shellcheck"] and "e2e" in good["checks"]["not_run"]
    assert {request.key for request in case.requests} == {OPERATOR_KEY}
    assert len(good["functions"]) == 10

    second = operator.commit()
    case.script["Z"] = lambda *_: HttpError(404, "No such model.", "model_not_found")
    failed = operator.release("Anonymous=hosted")
    case.script.clear()
    assert failed.returncode == 1 and "Not proven: seats." in failed.stderr
    assert (operator.health()["source_sha"], operator.health()["anonymous"]) == (second, "hosted")
    compiled = {line.split()[1] for line in failed.stderr.splitlines() if "Compiling" in line}
    assert "tribunal-judge" in compiled and not compiled & {"tribunal-core", "tribunal-server"}
    assert f"Not proven: commit {second[:12]}" in operator.local("infra/release", "status").stderr

    advice = next(line for line in failed.stderr.splitlines() if "release rollback" in line)
    back = receipt(operator.run(*shlex.split(advice)))
    assert (back["restores"], back["functions"]) == (good["number"], good["functions"])
    assert (operator.health()["source_sha"], operator.health()["anonymous"]) == (first, "byok")

    said = operator.local("infra/release", "incident", "Z was down for <b>ten</b> minutes.")
    page = Path(said.stdout.strip()).read_text()
    assert f"Commit {first[:12]} was proven" in page and "&lt;b&gt;ten" in page
    assert f"Release of {second[:12]}: failed at smoke" in page and "000000000000" not in page

    a_half_updated_stack_shows(operator, case, good, second)
    a_rewritten_entry_stops_everything(operator)


def a_half_updated_stack_shows(operator, case, good, second):
    s3, bucket = operator.aws("s3"), ledger_bucket(operator)
    later = json.load(
        s3.get_object(Bucket=bucket, Key=f"ledger/{good['number'] + 2:06}.json")["Body"]
    )
    bundle = s3.get_object(Bucket=bucket, Key=f"bundles/{later['build']['bundle']}.zip")["Body"]
    code = zipfile.ZipFile(io.BytesIO(bundle.read())).read("functions/judge.zip")
    judge = operator.aws("cloudformation").describe_stack_resource(
        StackName="tribunal", LogicalResourceId="JudgeFunction"
    )["StackResourceDetail"]["PhysicalResourceId"]
    operator.aws("lambda").update_function_code(FunctionName=judge, ZipFile=code)

    stack = operator.emulator.stack("tribunal")
    own = {"X-Provider": MODEL, "X-Provider-Key": "sk-proj-caller"}
    documents = [{"text": case.evidence}]
    result = Caller(stack.mcp_url, own).run("verify", claim_text=case.claim, documents=documents)
    assert [stage["build"] for stage in result["stages"]] == [good["commit"][:12], second[:12]]
    assert [warning for warning in result["warnings"] if "more than one build" in warning]
    name = stack.outputs["SmokeFunctionName"]
    report = json.load(operator.aws("lambda").invoke(FunctionName=name, Payload="{}")["Payload"])
    assert [a["name"] for a in report["assertions"] if a["outcome"] == "STOP"] == ["claim"]


def a_rewritten_entry_stops_everything(operator):
    s3, first = operator.aws("s3"), {"Bucket": ledger_bucket(operator), "Key": "ledger/000002.json"}
    entry = s3.get_object(**first)["Body"].read()
    s3.put_object(**first, Body=entry.replace(b'"failed"', b'"proven"'))
    for done in (operator.local("infra/release", "status"), operator.release()):
        assert done.returncode == 1 and "broken at or just before entry 3" in done.stderr


def ledger_bucket(operator):
    return operator.emulator.stack("tribunal-ledger").outputs["BucketName"]


def test_the_archive_holds_a_command_that_runs_elsewhere(operator, binaries, tmp_path):
    done = operator.run("infra/archive", "--binary", binaries / "tribunal", "--out", tmp_path)
    archive = Path(done.stdout.strip())
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    assert Path(f"{archive}.sha256").read_text() == f"{digest}  {archive.name}\n"
    with tarfile.open(archive) as files:
        files.extractall(tmp_path, filter="data")
    folder = tmp_path / archive.name.removesuffix(".tar.gz")
    version = subprocess.check_output([folder / "tribunal", "--version"], cwd=tmp_path, text=True)
    assert folder.name.startswith("-".join(version.split()[:2])) and (folder / "LICENSE").exists()
