"""Fills a store through the tools, then writes down its contents and the answers about them."""

import base64
import json
import sqlite3
from contextlib import closing

from deployments import DeployedStack, serving
from devtools import environment
from devtools.shell import output
from parameters import change

from .runs import SAVED, SOURCES

OWNER = "ada"
TEMPLATES = (
    {"name": "Plain", "agent_id": "all", "content": "Weigh the upkeep."},
    {
        "name": "Accès — 公園",
        "agent_id": "Z",
        "content": "Ask who cannot reach {place}.\n\n- Steps\n- \"Gates\" & 'locks'",
        "category": "parks",
        "description": "Who is left out.",
        "tags": ["access", "parks"],
    },
)
NOTHING = dict.fromkeys(["completed", "decisions", "artifacts", "pending", "blockers"], [])
HANDOFFS = (
    NOTHING | {"agent_id": "surveyor", "session_type": "review"},
    {
        "agent_id": "builder",
        "session_type": "development",
        "completed": ["Laid the deck.", "Painted the rails — twice."],
        "decisions": ["Oak, not pine."],
        "artifacts": ["plans/deck.pdf"],
        "pending": ["Test the load."],
        "blockers": ["The permit is late."],
        "next_agent": "surveyor",
    },
)


def on_sqlite(binaries, fakes, folder):
    env = environment.without_accounts() | {"TRIBUNAL_DATA_DIR": str(folder)}

    def tribunal(*words):
        return output([binaries / "tribunal", *words], env=env)

    command = [binaries / "tribunal", "serve", "--listen"]
    settings = {"TRIBUNAL_COORDINATION": "on", "TRIBUNAL_SOURCES": SOURCES}
    with serving(command, fakes, folder, **settings) as anonymous:
        answers = _fill(anonymous, tribunal, fakes)
    dumps = {f"sqlite/{n}.sql": _dump(folder / f"{n}.db") for n in ("records", "coordination")}
    return dumps | {"sqlite/answers.json": answers}


def _dump(path):
    with closing(sqlite3.connect(path)) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        return "\n".join([f"PRAGMA user_version = {version};", *database.iterdump(), ""])


def deploy(emulator, pid, binaries, fakes):
    stack = DeployedStack(emulator, pid, binaries, fakes)
    change(stack, Coordination="on", Sources=SOURCES, RateLimit="1000")
    return stack


def on_dynamodb(stack, fakes):
    def tribunal(*words):
        table = ["--table", stack.outputs["RecordsTableName"]]
        return output([stack.binaries / "tribunal", *words, *table], env=stack.emulator.env)

    files = {"dynamodb/answers.json": _fill(stack.anonymous, tribunal, fakes)}
    for table in ("Records", "Coordination"):
        items = sorted(stack.items(table), key=lambda item: (item["pk"]["S"], item["sk"]["S"]))
        lines = [json.dumps(item, default=lambda b: base64.b64encode(b).decode()) for item in items]
        files[f"dynamodb/{table.lower()}.jsonl"] = "\n".join([*lines, ""])
    return files


def _fill(anonymous, tribunal, fakes):
    live, revoked = (tribunal("keys", "create", "--owner", OWNER).strip() for _ in range(2))
    tribunal("keys", "revoke", revoked)
    owner = anonymous.with_key(live)
    questions, runs = [], {}
    for run in SAVED:
        tool, arguments = run(fakes.case_for(run.__name__))
        if "since" in arguments:
            arguments["since"] = runs[arguments["since"]]
        result = owner.run(tool, save_to_history=True, **arguments)
        assert result["saved_to_history"], result
        runs[run.__name__] = result["run_id"]
        questions.append(("get_result", {"run_id": result["run_id"], "detail": "full"}))
    for name in ("claim_true_citing_both_sides", "document", "review_vetoed_with_evidence"):
        for detail in ("standard", "summary"):
            questions.append(("get_result", {"run_id": runs[name], "detail": detail}))
    cursor = owner.call("list_history", limit=5)["next_cursor"]
    questions += [("list_history", {}), ("list_history", {"limit": 20, "cursor": cursor})]
    for template in TEMPLATES:
        id = {"template_id": owner.call("register_custom_template", **template)["template_id"]}
        questions.append(("get_prompt_template", id))
        questions += [("export_prompt_template", id | {"format": f}) for f in ("markdown", "json")]
    questions.append(("list_prompt_templates", {"category": "parks"}))
    for handoff in HANDOFFS:
        owner.call("coordination_handoff_create", **handoff)
    questions += [("coordination_handoff_read", {"count": 50}), ("coordination_team_status", {})]
    commands = [("keys", "list", "--json"), ("history", "list", "--owner", OWNER, "--json")]
    return {
        "keys": {"live": live, "revoked": revoked},
        "runs": runs,
        "tools": [{"tool": t, "arguments": a, "answer": owner.call(t, **a)} for t, a in questions],
        "commands": [{"words": w, "answer": json.loads(tribunal(*w))} for w in commands],
    }
