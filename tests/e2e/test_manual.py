"""Runs the commands of the README and the job pages, and holds the manual to its links and size."""

import json
import os
import re
import shlex
import shutil
import subprocess

import pytest

from caller import eventually
from devtools.shell import ROOT, fetch, run
from fakes import judgement
from terminal import Terminal

pytestmark = pytest.mark.timeout(3600)

JOBS = ["drafts", "references", "pipelines", "reviews", "clients", "deploy"]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
INSTALL = "cargo install --locked --path cli"
# One is running this, the `installed` fixture runs the next, and test_package.py builds the wheel.
RUN_ELSEWHERE = ["tests/run", INSTALL, "pip install ."]
SOURCE = (ROOT / "infra/sample/footbridge.md").read_text()


def commands(page):
    text = page.read_text()
    blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    lines = [line for own in blocks if "# Needs an account" not in own for line in own.splitlines()]
    if page.name == "README.md":
        lines += re.findall(
            r"`((?:tribunal|infra/|cargo|claude)[^`]+)`(?! \(needs an account)", text
        )
    return [line.split("  #")[0].strip() for line in lines]


@pytest.fixture(scope="module")
def installed(target_folder, tmp_path_factory):
    """The folder of the command that a reader gets, which has fewer features than `binaries`."""
    assert INSTALL in commands(ROOT / "README.md")
    root = tmp_path_factory.mktemp("installed")
    # Optimising would compile every dependency again.
    run([*INSTALL.split(), "--debug", "--root", root])
    return root / "bin"


@pytest.fixture
def terminal(installed, fakes, counting, tmp_path):
    return Terminal.beside(fakes, installed, tmp_path)


@pytest.fixture
def reader(terminal, counting):
    """A folder with each file that the pages name."""

    def judge(request, _usual):
        ids = request.citing("1.4 million")
        problem = {"words": "4.1 million", "kind": "contradicted", "sentences": ids}
        problem["correction"] = "1.4 million"
        wrong = judgement("false", [], ids, problems=[problem])
        return wrong if "4.1" in request.claim else judgement("true", list(request.sentences))

    counting.script["judge"] = judge
    row = {"id": "a", "claim": "The repairs cost 1.4 million euros.", "documents": [SOURCE]}
    for name, text in {
        "draft.md": (ROOT / "infra/sample/draft.md").read_text(),
        "sources/footbridge.md": SOURCE,
        "sources/ceremony.md": "At the reopening, guests heard a brass band.",
        "idea.md": "Neighbours lend each other tools.",
        "refs.bib": "@article{a, title = {Tides of the lakes}}",
        "answers.jsonl": json.dumps(row),
        "labelled.jsonl": json.dumps(row | {"supported": True}),
        "claims.jsonl": json.dumps(row | {"label": "true", "gold_docs": ["s"]}),
        "corpus.jsonl": json.dumps({"id": "s", "text": SOURCE}),
        # A browser is only named.
        "bin/xdg-open": '#!/bin/sh\necho "$1" > opened',
        "bin/open": '#!/bin/sh\necho "$1" > opened',
    }.items():
        terminal.write(name, text)
        os.chmod(terminal.folder / name, 0o755)
    shutil.copy(ROOT / "tests/files/paper.pdf", terminal.folder)
    terminal.env["PATH"] = f"{terminal.folder / 'bin'}:{terminal.env['PATH']}"
    terminal.env["TRIBUNAL_DATA_DIR"] = "data"
    return terminal


@pytest.mark.parametrize("name", ["README.md", *(f"docs/{job}.md" for job in JOBS)])
def test_each_command_runs_or_is_marked_as_needing_an_account(reader, name):
    found = commands(ROOT / name)
    assert found or "# Needs an account" in (ROOT / name).read_text()
    for command in (own for own in found if own not in RUN_ELSEWHERE):
        if command.startswith("tribunal serve"):
            assert_opens_the_page(reader, command)
            continue
        line = command.replace("infra/", f"{ROOT}/infra/")
        ran = subprocess.run(
            line, shell=True, env=reader.env, cwd=reader.folder, capture_output=True, text=True
        )
        # No index is asked here, and a gate passes no reference that was not checked.
        code = 3 if "--fail-on not_found" in command else 0
        assert ran.returncode == code, f"{command}\n{ran.stdout}{ran.stderr}"


def assert_opens_the_page(reader, command):
    opened = reader.folder / "opened"
    with reader.start(*shlex.split(command)[1:], "--listen", "127.0.0.1:0") as server:
        try:
            url = eventually(lambda: opened.exists() and opened.read_text().strip(), "a browser")
            assert url.endswith("/check") and fetch(url) is not None
        finally:
            server.terminate()


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", own).lower().replace(" ", "-") for own in headings}


def test_every_link_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (
                page,
                path,
                anchor,
            )


def test_the_manual_stays_short():
    assert sum(len(own.read_text().split()) for own in PAGES if own.name != "tools.md") < 13_000
