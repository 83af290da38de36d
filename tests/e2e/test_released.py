"""What a release offered still works, and what it stored still opens.

The files under tests/released were written by that release's own binaries. Never edit one.
"""

import base64
import json
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime

import pytest

from deployments import DeployedStack, serving
from devtools import environment
from devtools.emulator import Emulator
from devtools.shell import ROOT, free_port, output
from parameters import change
from recorder import surface

RELEASES = sorted(path.parent for path in (ROOT / "tests" / "released").glob("*/release.json"))
RESULT = json.loads((ROOT / "docs/result.schema.json").read_text())
NEVER = 2**63 - 1
# A schema accepts at least what it did when none of these has narrowed.
UPPER_BOUNDS = ("maximum", "maxLength", "maxItems")
LOWER_BOUNDS = ("minimum", "minLength", "minItems")
IN_EVERY_SUMMARY = (
    *("run_id", "status", "kind", "passed", "warnings", "tokens_used", "estimated_cost_usd"),
    *(
        "verdict",
        "confidence",
        "summary",
        "evidence",
        "problems",
        "counts",
        "synthesis",
        "findings",
    ),
)
# Each has its upgrade step in the changelog.
CHANGED_DEFAULTS = {
    "verify.search": None,
    "verify_document.search": None,
    "verify_document.max_claims": 10_000,
    "--max-claims": None,
}


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


def read(release, name):
    return json.loads((release / name).read_text())


def test_there_is_a_release_to_keep_to():
    assert {"2503edd", "3e3f362"} <= {path.name for path in RELEASES}


def test_the_library_example_is_unchanged(release):
    example = ROOT / "shared" / "pipeline" / "examples" / "verify.rs"
    assert example.read_text() == (release / "verify.rs").read_text()


def test_every_tool_takes_and_gives_what_it_did(release, binaries, fakes, tmp_path):
    today = {tool["name"]: tool for tool in surface.tools(binaries, fakes, tmp_path)}
    for then in read(release, "tools.json"):
        now = today[then["name"]]
        assert_accepts(now["inputSchema"], then["inputSchema"], then["name"])
        listed = now["outputSchema"]
        assert set(then["outputSchema"]["properties"]) <= set(listed["properties"]), then["name"]
        # The listing gives a run's own fields, and the schema of a result what lies within them.
        whole = RESULT if "stages" in listed["properties"] else listed
        assert fields(then["outputSchema"]) <= fields(whole), then["name"]
        required = [set(tool["outputSchema"].get("required", [])) for tool in (then, now)]
        assert required[0] <= required[1], then["name"]


def assert_accepts(now, then, place):
    assert set(now.get("required", [])) <= set(then.get("required", [])), place
    assert now.get("type") == then.get("type"), place
    assert now.get("default") == CHANGED_DEFAULTS.get(place, then.get("default")), place
    assert "enum" not in now or set(then["enum"]) <= set(now["enum"]), place
    assert all(now[key] >= then[key] for key in UPPER_BOUNDS if key in now), place
    assert all(now[key] <= then[key] for key in LOWER_BOUNDS if key in now), place
    for name, schema in then.get("properties", {}).items():
        assert_accepts(now["properties"][name], schema, f"{place}.{name}")
    if "items" in then:
        assert_accepts(now["items"], then["items"], f"{place}[]")


def fields(schema, path=""):
    """The path of every field that a schema names."""
    found = set()
    for name, inner in schema.get("properties", {}).items():
        found |= {f"{path}.{name}"} | fields(inner, f"{path}.{name}")
    within = [schema.get("items", {}), *schema.get("anyOf", []), *schema.get("oneOf", [])]
    within.append(RESULT["$defs"].get(schema.get("$ref", "").rpartition("/")[2]))
    return found.union(*(fields(inner, path) for inner in within if inner))


def test_every_command_takes_what_it_did(release, binaries):
    today = surface.commands(binaries)
    for command, then in read(release, "commands.json").items():
        now = today[command]
        pairs = list(zip(then["arguments"], now["arguments"], strict=False))
        assert len(pairs) == len(then["arguments"]), command
        for name, flag in then["flags"].items():
            default = CHANGED_DEFAULTS.get(name, flag["default"])
            pairs.append((flag | {"default": default}, now["flags"][name]))
        for old, new in pairs:
            assert old["required"] or not new["required"], command
            assert (old.get("short"), old["default"]) == (new.get("short"), new["default"]), command
            assert bool(old.get("value")) == bool(new.get("value")), command
        added = [flag for name, flag in now["flags"].items() if name not in then["flags"]]
        assert not any(flag["required"] for flag in added), command
        for name, flag in then["flags"].items():
            for value in flag["values"]:
                # Values are parsed in order, so help is printed only if this one was accepted.
                words = [binaries / "tribunal", *command.split()[1:], name, value, "--help"]
                assert subprocess.run(words, capture_output=True).returncode == 0, words


def test_the_template_keeps_its_parameters_and_outputs(release):
    then, now = read(release, "template.json"), surface.template()
    assert set(then["outputs"]) <= set(now["outputs"])
    for name, rules in now["parameters"].items():
        assert name in then["parameters"] or "Default" in rules, name
    for name, rules in then["parameters"].items():
        allowed = now["parameters"][name].pop("AllowedValues", None)
        assert allowed is None or set(rules.pop("AllowedValues")) <= set(allowed), name
        assert now["parameters"][name].items() <= rules.items(), name


def seconds_since(release):
    """Stored expiries move on by this much, which holds the clock at the time of recording."""
    recorded = datetime.fromisoformat(read(release, "release.json")["recorded_at"])
    return int((datetime.now(UTC) - recorded).total_seconds())


def test_what_sqlite_held_opens_whole(release, binaries, fakes, tmp_path):
    for name in ("records", "coordination"):
        with closing(sqlite3.connect(tmp_path / f"{name}.db")) as database:
            database.executescript((release / "sqlite" / f"{name}.sql").read_text())
            shift = "UPDATE records SET expires_at = expires_at + ? WHERE expires_at < ?"
            database.execute(shift, (seconds_since(release) * 10**6, NEVER))
            database.commit()
    env = environment.without_accounts() | {"TRIBUNAL_DATA_DIR": str(tmp_path)}
    command = [binaries / "tribunal", "serve", "--listen"]
    with serving(command, fakes, tmp_path, TRIBUNAL_COORDINATION="on") as anonymous:
        answers = read(release, "sqlite/answers.json")
        assert_answers(answers, anonymous, lambda *w: output([binaries / "tribunal", *w], env=env))


def test_what_dynamodb_held_opens_whole(release, binaries, fakes, tmp_path):
    emulator = Emulator(free_port(), tmp_path)
    with emulator.start() as server:
        stack = DeployedStack(emulator, server.process.pid, binaries, fakes)
        change(stack, Coordination="on", RateLimit="1000")
        for table in ("Records", "Coordination"):
            for line in (release / "dynamodb" / f"{table.lower()}.jsonl").read_text().splitlines():
                item = restored(json.loads(line), seconds_since(release))
                name = stack.outputs[f"{table}TableName"]
                stack.aws("dynamodb").put_item(TableName=name, Item=item)

        def tribunal(*words):
            table = ["--table", stack.outputs["RecordsTableName"]]
            return output([binaries / "tribunal", *words, *table], env=emulator.env)

        assert_answers(read(release, "dynamodb/answers.json"), stack.anonymous, tribunal)


def restored(item, seconds):
    for value in item.values():
        if "B" in value:
            value["B"] = base64.b64decode(value["B"])
    if "expires_at" in item:
        item["expires_at"]["N"] = str(int(item["expires_at"]["N"]) + seconds)
    return item


def assert_answers(answers, anonymous, tribunal):
    owner = anonymous.with_key(answers["keys"]["live"])
    for asked in answers["tools"]:
        now = owner.call(asked["tool"], **asked["arguments"])
        then = asked["answer"]
        if asked["arguments"].get("detail") == "summary":
            # It has lost parts, with an upgrade step. Each run is also asked for whole.
            then = {name: then[name] for name in IN_EVERY_SUMMARY if name in then}
        assert as_far_as(now, then) == then, asked["arguments"]
    for asked in answers["commands"]:
        now = json.loads(tribunal(*asked["words"]))
        assert as_far_as(now, asked["answer"]) == asked["answer"], asked["words"]
    assert anonymous.with_key(answers["keys"]["revoked"]).post("list_history").status_code == 401

    results = {name: owner.call("get_result", run_id=id) for name, id in answers["runs"].items()}
    passed = {name for name, result in results.items() if result.get("passed")}
    sound = {"claim_true", "claim_true_with_warnings", "claim_after_a_follow_up"}
    assert passed == sound | ({"document_checked_again"} & set(results))


def as_far_as(now, then):
    """`now` without the fields that `then` lacks, since a later version may add some."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_far_as(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_far_as, now, then))
    return now
