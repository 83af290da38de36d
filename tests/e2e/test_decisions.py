"""Signing a draft off: `decide`, `--decisions`, and the record."""

import hashlib
import json
import os
import pty
import subprocess
from xml.etree import ElementTree

import pytest

import word
from terminal import lamps

DRAFT = "Ashby's bridge has 100 lamps. Ashton's bridge has 7 lamps.\n\nAshley's has 9 lamps.\n"
SOURCE = "\n".join([lamps("Ashby", 100), lamps("Ashton", 101), lamps("Ashley", 102)])
CHECK = ["verify", "--document", "a.md", "--evidence", "lamps.txt", "-o", "r.json"]
DECIDED = [*CHECK, "--decisions", "decisions.json"]


@pytest.fixture
def ids(terminal):
    terminal.write("a.md", DRAFT)
    terminal.write("lamps.txt", SOURCE)
    terminal(*CHECK)
    return [own["id"] for claim in terminal.json("r.json")["claims"] for own in claim["problems"]]


def dismiss(terminal, *ids, note="Counted anew", code=0):
    return terminal("decide", "r.json", *ids, "--dismiss", "--by", "Ana", "--note", note, code=code)


def test_dismissing_all_clears_the_draft_and_it_still_has_not_passed(terminal, ids):
    assert [line[:12] for line in terminal("decide", "r.json").stdout.splitlines()] == ids
    assert "Still open: 1" in dismiss(terminal, ids[0]).stderr
    terminal("decide", "r.json", ids[1], "--accept", "--by", "Ben")
    terminal(*DECIDED, "--strict", "-o", "a.patch", code=3)
    assert "102" in terminal.read("a.patch") and "101" not in terminal.read("a.patch")
    assert "Cleared" in dismiss(terminal, ids[1]).stderr
    assert len(terminal.json("decisions.json")) == 2

    reports = ["r.md", "r.html", "r.sarif", "r.xml"]
    outputs = [own for name in reports for own in ("-o", name)]
    ran = terminal(*DECIDED, "--strict", "--fail-on", "false,contradicted,new", *outputs)
    result = terminal.json("r.json")
    assert (result["passed"], result["cleared"], result["counts"]["false"]) == (False, True, 2)
    decision = result["claims"][1]["problems"][0]["decision"]
    assert decision | {"at": ""} == {
        "choice": "dismissed",
        "by": "Ana",
        "note": "Counted anew",
        "at": "",
    }
    for report in ran.stdout, *map(terminal.read, reports):
        assert "Dismissed by Ana" in report and "Counted anew" in report
    assert 'failures="0"' in terminal.read("r.xml")


@pytest.mark.parametrize(
    ("name", "old", "new", "is_cleared"),
    [
        ("a.md", "Ashby's bridge has", "Ashley has 102 lamps.\n\nAshby's old bridge has", True),
        ("lamps.txt", "The bridge at Ashby", "A survey.\nThe bridge at Ashby", True),
        ("a.md", "Ashton's bridge", "Ashton's old bridge", False),
        ("lamps.txt", "101 lamps", "101 new lamps", False),
    ],
)
def test_a_decision_lapses_with_its_sentence_or_evidence(terminal, ids, name, old, new, is_cleared):
    dismiss(terminal, *ids)
    terminal.write(name, terminal.read(name).replace(old, new))
    ran = terminal(*DECIDED, "--strict", code=0 if is_cleared else 3)
    assert ("Not applied" in ran.stderr) != is_cleared


def test_what_was_not_checked_cannot_be_dismissed(terminal, ids):
    dismiss(terminal, *ids)
    terminal(*DECIDED, "--max-claims", "2", "--strict", code=3)
    [unchecked] = (own["id"] for own in terminal.json("r.json")["caveats"] if "id" in own)
    assert "cannot be decided" in dismiss(terminal, unchecked, code=1).stderr
    forged = [*terminal.json("decisions.json"), {"id": unchecked, "choice": "dismissed", "by": "A"}]
    terminal.write("decisions.json", json.dumps(forged))
    terminal(*DECIDED, "--max-claims", "2", "--strict", code=3)


def test_a_mistake_records_nothing_and_loses_nothing(terminal, ids):
    assert "no finding" in dismiss(terminal, ids[0], "abc", code=1).stderr
    assert not (terminal.folder / "decisions.json").exists()
    terminal.write("decisions.json", "<<<<<<< ours\n[]")
    assert "at line 1" in dismiss(terminal, ids[0], code=1).stderr
    assert terminal.read("decisions.json").startswith("<<<")


def test_a_terminal_walks_through_the_open_findings(terminal, ids):
    ours, theirs = pty.openpty()
    command = [terminal.binaries / "tribunal", "decide", "r.json", "--by", "Ana"]
    os.write(ours, b"what\nd\nAn old count\na\n")
    ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    subprocess.run(command, env=terminal.env, cwd=terminal.folder, check=True, **ends)
    assert lamps("Ashton", 101) in os.read(ours, 1 << 16).decode()
    decided = [(own["id"], own["choice"], own["note"]) for own in terminal.json("decisions.json")]
    assert decided == [(ids[0], "dismissed", "An old count"), (ids[1], "accepted", "")]


def test_the_record_has_every_sentence_and_digest_and_no_formula(terminal, ids):
    formula = '=HYPERLINK("http://127.0.0.1/","x")'
    terminal("decide", "r.json", ids[0], "--dismiss", "--by", "Ana", "--note", formula)
    terminal.write("a.md", draft := f"{DRAFT}\n=1+1 is no lamp.\n")
    terminal(*DECIDED, "-o", "r.xlsx", "-o", "r.html")
    digests = [hashlib.sha256(own.encode()).hexdigest() for own in (draft, SOURCE)]
    result = terminal.json("r.json")
    assert [result["sha256"], result["sources"][0]["sha256"]] == digests
    parts = word.parts_of(terminal.folder / "r.xlsx")
    cells = [
        "".join(own.itertext()) for own in ElementTree.fromstring(parts["xl/sharedStrings.xml"])
    ]
    wanted = [*digests, "Ashby's bridge has 100 lamps.", lamps("Ashby", 100), "S1 lamps.txt:2"]
    wanted += ["=1+1 is no lamp.", result["created_at"], terminal.env["TRIBUNAL_MODEL"]]
    assert set(wanted) <= set(cells) and any(formula in own for own in cells)
    assert not any(b"<f>" in xml or b"<hyperlink" in xml for xml in parts.values())
    assert word.schema_errors(terminal.folder / "r.xlsx") == set()
    assert all(own in terminal.read("r.html") for own in digests)


@pytest.mark.parametrize(
    ("draft", "old", "new"),
    [
        ("Ashton has 7 lamps. Ashton has 7 lamps.", "7", "101"),
        ("# 2019\n\nAshton has 7 lamps.", "2019", "2025"),
        ("Ashby has 100 lamps. Its twin at Ashton has 7.", "Ashby has 100", "Ashley has 102"),
    ],
)
def test_it_does_not_move_to_the_same_words_about_another_thing(terminal, ids, draft, old, new):
    def problems():
        return [own for claim in terminal.json("r.json")["claims"] for own in claim["problems"]]

    terminal.write("a.md", draft)
    terminal(*CHECK)
    dismiss(terminal, problems()[0]["id"])
    terminal(*DECIDED)
    assert "decision" in problems()[0]
    assert terminal.json("r.json")["cleared"] == (len(problems()) == 1)
    terminal.write("a.md", draft.replace(old, new, 1))
    terminal(*DECIDED, "--strict", code=3)
    assert ["decision" in own for own in problems()] == [False]


def test_it_does_not_move_to_another_question(terminal, ids):
    terminal(*CHECK, "--question", "How many lamps are there?")
    dismiss(terminal, *terminal("decide", "r.json").stdout.split()[:1])
    for question, count in ("How many lamps are there?", 1), ("How many were there in 1900?", 0):
        terminal(*DECIDED, "--question", question)
        assert terminal.read("r.json").count('"decision"') == count
