"""What other tools are given: SARIF, JUnit, the GitHub Action and the pre-commit hook."""

import json
import re
import shutil
from urllib.parse import unquote

import jsonschema
import junitparser
import pytest
import yaml

from devtools import tools
from devtools.shell import ROOT, TOOLS
from fakes import NO_CLAIM, HttpError
from terminal import lamps

SCHEMA = TOOLS / "clients/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
SOURCE = f"{lamps('Ashby', 100)}\n{lamps('Elmby', 108)}"
HOSTILE = 'Oakby <b>&\x01 ]]> [a](b) {0} "is" far.'
DRAFT = f"{lamps('Ashby', 100)}\n\n🌉 The bridge at Elmby\nhas 7 lamps.\n\n{HOSTILE}\n"
CHECK = ["verify", "--document", "drafts/a é.md", "--evidence", "sources", "--no-search"]


@pytest.fixture
def project(terminal):
    terminal.write("sources/lamps.txt", SOURCE)
    terminal.write("drafts/a é.md", DRAFT)
    return terminal


def sarif(project, name):
    log = project.json(name)
    jsonschema.validate(log, json.loads(SCHEMA.read_text()))
    return log["runs"][0]


def cases(project, name):
    [suite] = junitparser.JUnitXml.fromfile(str(project.folder / name))
    kinds = [type(case.result[0]).__name__ if case.result else "Passed" for case in suite]
    assert (suite.tests, suite.failures, suite.errors) == (
        len(kinds),
        kinds.count("Failure"),
        kinds.count("Error"),
    )
    return kinds


def test_sarif_points_at_the_wrong_words_and_junit_has_a_case_for_each_claim(project):
    project(*CHECK, "-o", "a.sarif", "-o", "a.xml")
    run = sarif(project, "a.sarif")
    wrong, unsettled = run["results"]
    assert (wrong["ruleId"], wrong["level"], unsettled["ruleId"]) == (
        "contradicted",
        "error",
        "inconclusive",
    )
    assert wrong["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "drafts/a%20%C3%A9.md"},
        "region": {"startLine": 4, "startColumn": 5, "endLine": 4, "endColumn": 6},
    }
    assert "lamps.txt:2" in wrong["message"]["text"] and "108" in wrong["message"]["text"]
    assert "{{0}}" in unsettled["message"]["text"] and run["invocations"][0]["executionSuccessful"]
    assert cases(project, "a.xml") == ["Passed", "Failure", "Failure"]


def test_a_result_that_did_not_pass_never_reads_as_clean(project, counting):
    counting.script["sitting"] = lambda r, usual: (
        {"rulings": usual["rulings"][:1]} if "D1" in r.claims else HttpError(400)
    )
    project(*CHECK, "-o", "a.sarif", "-o", "a.xml", code=2)
    run = sarif(project, "a.sarif")
    # Code scanning would drop these results from a run that had failed.
    assert run["invocations"][0]["executionSuccessful"]
    assert ("not_checked", "error") in [(own["ruleId"], own["level"]) for own in run["results"]]
    assert cases(project, "a.xml") == ["Passed", "Error", "Error", "Error"]
    counting.script["sitting"] = lambda *_: HttpError(400)
    project(*CHECK, "-o", "none.sarif", code=2)
    assert not sarif(project, "none.sarif")["invocations"][0]["executionSuccessful"]
    counting.script = {"judge": lambda *_: NO_CLAIM}
    project.write("drafts/a é.md", "Bridges are lovely.")
    project(*CHECK, "-o", "a.sarif", "-o", "a.xml")
    assert sarif(project, "a.sarif")["results"] and cases(project, "a.xml") == [
        "Skipped",
        "Failure",
    ]


def test_reviews_references_and_batches_have_both_too(project):
    rows = [{"claim": lamps("Ashby", count), "documents": SOURCE} for count in (100, 7)]
    project.write("a.jsonl", "\n".join(map(json.dumps, rows)))
    project.write("a.bib", "@article{a, title = {Tides of the lakes}}")
    for command, expected in [
        (["batch", "a.jsonl"], ["Passed", "Failure"]),
        (["review", "Tools", "Neighbours lend tools."], ["Failure", "Failure"]),
        (["references", "a.bib"], ["Error"]),
    ]:
        project(*command, "-o", "a.sarif", "-o", "a.xml")
        assert sarif(project, "a.sarif")["results"] and cases(project, "a.xml") == expected


def run_action(project, code, **given):
    """Runs its steps as a runner does, with each input in the environment."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    inputs = {name: own.get("default") for name, own in action["inputs"].items()} | given
    env = {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_STEP_SUMMARY": "summary.md"}
    steps = action["runs"]["steps"]
    for step in steps:
        assert "${{" not in step["run"], "an input would be run as a command"
        names = {
            k: re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", v)[1]
            for k, v in step.get("env", {}).items()
        }
        own = env | {name: inputs[input] for name, input in names.items()}
        project.write("step.sh", step["run"])
        # What POSIX has, the Bash 3.2 of macOS has too.
        project.other(tools.BIN / "shellcheck", "--shell=sh", "step.sh")
        project.other("sh", "-e", "step.sh", code=code if step is steps[-1] else 0, **own)


def test_the_action_checks_each_draft_and_can_accept_what_was_known(project):
    tools.ensure("shellcheck")
    project.write("drafts/$(touch owned).md", lamps("Ashby", 100))
    given = {"files": "drafts/**/*.md\n", "evidence": "sources"}
    run_action(project, 3, **given)
    assert len(sarif(project, "tribunal-results/tribunal.sarif")["results"]) == 2
    assert "Contradicted" in project.read("summary.md") and not (project.folder / "owned").exists()
    run_action(
        project, 0, **given, **{"fail-on": "new", "since": "tribunal-results", "results": "now"}
    )
    run_action(project, 1, files="absent/*.md")


def test_drafts_confirm_no_draft_and_neither_a_retry_nor_an_old_report_passes(project):
    gate = ["drafts", "--no-search", "--results", "out"]
    project(*gate, "drafts/*.md", "--evidence", "sources", "--fail-on", "new", code=3)
    project(*gate, "drafts/*.md", "--evidence", "sources", "--fail-on", "new", code=3)
    project.write("out/notes.md", "My own notes.")
    project(*gate, "absent/*.md", "--evidence", "sources", code=1)
    assert {own.suffix for own in (project.folder / "out").glob("[dt]*")} == {".json"}
    assert project.read("out/notes.md") == "My own notes."
    pair = [lamps("Ashby", 100), lamps("Firby", 5)]
    project.write("two/a.md", " ".join(pair))
    project.write("two/b.md", " ".join(reversed(pair)))
    project(*gate, "two/*.md", "--evidence", "sources", "--evidence", "two", "--strict", code=3)
    assert [own["title"] for own in project.json("out/two%2Fa.md.json")["sources"]] == ["lamps.txt"]


def test_thirty_drafts_give_one_run_and_one_that_cannot_be_read_is_in_it(project):
    tools.ensure("shellcheck")
    (project.folder / "many/deep/er").mkdir(parents=True)
    names = [f"many/{'deep/er/' * (n % 2)}{n:02} [a].md" for n in range(30)]
    for name in names:
        project.write(name, lamps("Ashby", 7))
    project.write(names[0], "")

    run_action(project, 1, files=f"many/**/*.md\n{names[1]}", evidence="sources")

    [log] = (project.folder / "tribunal-results").glob("*.sarif")
    assert len(project.json(log)["runs"]) == 1
    found = {
        unquote(own["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]): own["ruleId"]
        for own in sarif(project, log)["results"]
    }
    assert found == dict.fromkeys(names, "contradicted") | {names[0]: "not_checked"}


def test_the_sample_workflow_finds_the_errors_of_the_sample_draft(project):
    tools.ensure("shellcheck")
    shutil.copytree(ROOT / "infra" / "sample", project.folder / "infra" / "sample")
    steps = yaml.safe_load((ROOT / "infra/sample/workflow.yml").read_text())["jobs"]["check"][
        "steps"
    ]
    project.env["TRIBUNAL_MODEL"] = "builtin"
    run_action(project, 3, **steps[1]["with"])
    log = steps[2]["with"]["sarif_file"]
    assert "contradicted" in [result["ruleId"] for result in sarif(project, log)["results"]]


def test_the_hook_stops_a_commit_and_pays_only_for_what_changed(
    project, counting, tmp_path_factory
):
    hooks = tmp_path_factory.mktemp("hooks")
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Add the hook"]):
        project.other(*git, "-C", hooks, *step)
    commit = project.other("git", "-C", hooks, "rev-parse", "HEAD").stdout.strip()
    options = ["--evidence=sources", "--no-search", "--max-claims=100", "--fail-on=contradicted"]
    hook = {"id": "tribunal", "files": "^drafts/", "args": options}
    config = {"repos": [{"repo": str(hooks), "rev": commit, "hooks": [hook]}]}
    project.write(".pre-commit-config.yaml", json.dumps(config))
    project.env["PRE_COMMIT_HOME"] = str(tmp_path_factory.mktemp("cache"))
    project.other(*git, "init")
    project.other(tools.BIN / "pre-commit", "install")
    project.other(*git, "add", ".")
    assert "drafts/a é.md:3" in project.other(*git, "commit", "-m", "Add a draft", code=1).stderr
    counting.requests.clear()
    project.other(*git, "commit", "-m", "Add a draft", code=1)
    assert counting.requests == []
    project.write("drafts/a é.md", DRAFT.replace("has 7", "has 108"))
    project.other(*git, "commit", "-am", "Add a draft")
