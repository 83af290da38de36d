"""An editor's round: check, fix, check again; and going on after a run was cut short."""

import json
import os
import re
import signal

import pytest

from caller import eventually
from fakes import Gate, HttpError
from terminal import TOWNS, by_figures, lamps

# In another order, since a source that is a copy of the draft is no evidence for it.
SOURCE = "\n".join(reversed([lamps(town, 100 + n) for n, town in enumerate(TOWNS)]))
WRONG = [3, 17, 31]
CHECK = ["verify", "--document", "docs/draft.md", "--evidence", "lamps.txt", "--no-search"]


def draft(wrong=WRONG, gap="\n\n"):
    return gap.join(lamps(town, (500 if n in wrong else 100) + n) for n, town in enumerate(TOWNS))


@pytest.fixture
def editor(terminal):
    terminal.write("lamps.txt", SOURCE)
    terminal.write("docs/draft.md", draft() + "\n")
    return terminal


def judged(case):
    """The positions of the claims that were judged since this was last asked."""
    claims = case.judged()
    case.requests.clear()
    return [n for n, town in enumerate(TOWNS) for claim in claims if f" {town} " in claim]


@pytest.mark.parametrize("where", ["here", "hosted"])
def test_a_second_check_pays_for_what_changed_and_a_third_for_nothing(
    editor, counting, embedded, where
):
    check = CHECK + (["--endpoint", embedded.url] if where == "hosted" else [])
    first = editor(*check, "-o", "last.json", "-o", "fixes.patch")
    assert judged(counting) == list(range(40))
    places = re.findall(r"^docs/draft\.md:(\d+) +✗ FALSE", first.stdout, re.MULTILINE)
    assert places == ["7", "35", "63"] and "Claims that passed" in first.stdout
    assert TOWNS[0] not in first.stdout and editor.read("docs/draft.md") == draft() + "\n"

    editor.other("git", "apply", "fixes.patch")
    assert editor.read("docs/draft.md") == draft(wrong=[]) + "\n"
    again = [*check, "--since", "last.json", "-o", "last.json", "--strict"]
    second = editor(*again)
    # A claim is judged with the two sentences before it and the one after.
    assert len(counting.requests) == 1
    assert judged(counting) == [n + step for n in WRONG for step in (-1, 0, 1, 2)]
    result = editor.json("last.json")
    assert [fixed["words"] for fixed in result["fixed"]] == [["503"], ["517"], ["531"]]
    assert [n for n, c in enumerate(result["claims"]) if c["change"] != "unchanged"] == WRONG
    assert "Fixed: 3" in second.stdout

    editor(*again)
    assert counting.requests == [] and editor.json("last.json")["tokens_used"] == 0

    editor.write("lamps.txt", SOURCE.replace("105", "106"))
    editor(*again, code=3)
    assert judged(counting) == list(range(40))
    assert editor.json("last.json")["claims"][5]["change"] == "new"


def test_fail_on_new_accepts_the_problems_that_were_known(editor):
    editor(*CHECK, "--fail-on", "new", "-o", "known.json", code=3)
    gate = [*CHECK, "--fail-on", "new", "--since", "known.json"]
    editor.write("docs/draft.md", draft(wrong=[3, 17]))
    assert "Still open: 2" in editor(*gate).stdout
    editor.write("docs/draft.md", draft(wrong=[3, 17, 20]))
    assert "New: 1" in editor(*gate, code=3).stdout


@pytest.mark.parametrize(
    ("name", "form"),
    [
        (
            "a b.md",
            "\ufeff# 🌉\r\n\r\nAt **Ashby** it has\r\n[{}](https://a.example/7) lamps.",
        ),
        ("a.html", "<p>Café: the bridge at Ashby has <b>{}</b> lamps.</p>\n"),
        ("a.tex", "\\section{{Lamps}}\nThe bridge at Ashby has {} lamps. % 7\n"),
    ],
)
def test_a_patch_changes_only_the_wrong_words_however_the_draft_is_saved(editor, name, form):
    editor.write(name, form.format(7))
    editor("verify", "--document", name, "--evidence", "lamps.txt", "--no-search", "-o", "a.patch")
    editor.other("git", "apply", "a.patch")
    assert editor.read(name) == form.format(100)


def test_what_cannot_be_used_is_refused_before_any_call(editor, counting):
    editor.write("other.json", "{}")
    (editor.folder / "old.md").write_bytes("Café has 3 lamps.".encode("cp1252"))
    for arguments, cause in [
        ([*CHECK, "--since", "other.json"], "no result of Tribunal's"),
        ([*CHECK, "--since", "absent.json"], "absent.json cannot be read"),
        (["verify", "--document", "old.md", "-o", "a.patch"], "UTF-8"),
        (["verify", "A claim.", "-o", "a.patch"], "--document"),
    ]:
        assert cause in editor(*arguments, code=1).stderr
    assert counting.requests == []


def hold_after(case, count):
    """Answers for the first `count` claims, and holds the rest."""
    gate = case.hold("judge")

    def judge(request, usual):
        is_early = any(f" {town} " in request.claim for town in TOWNS[:count])
        return by_figures(request, usual if is_early else gate(request, usual))

    case.script["judge"] = judge
    return gate


@pytest.mark.parametrize("where", ["here", "hosted"])
def test_ctrl_c_gives_what_was_finished_and_a_way_to_go_on(editor, counting, embedded, where):
    check = CHECK + (["--endpoint", embedded.url] if where == "hosted" else [])
    hold_after(counting, 25)
    # Progress is told only to a terminal.
    screen, line_in = os.openpty()
    editor.env["NO_COLOR"] = "1"
    with open(screen) as told, editor.start(*check, stderr=line_in) as running:
        os.close(line_in)
        next(line for line in told if "judge finished" in line)
        eventually(lambda: len(counting.seen("judge")) == 2, "a sitting to be held")
        running.send_signal(signal.SIGINT)
        out, _ = running.communicate()
        err = next(line for line in told if "--since" in line)
    assert running.returncode == 2 and "cancelled" in out and "docs/draft.md:7" in out
    kept = re.search(r"--since (\S+\.json)", err)[1]
    result = editor.json(kept)
    assert (result["status"], result["passed"]) == ("cancelled", False)
    assert result["tokens_used"] == 100
    assert result["counts"]["incomplete"] == 15 and "more than one build" not in out

    counting.script["judge"] = by_figures
    counting.requests.clear()
    editor(*check, "--since", kept)
    assert judged(counting) == list(range(25, 40))


def test_an_empty_result_replaces_no_file_and_an_outage_can_be_resumed(editor, counting):
    editor.write("last.json", "precious")
    counting.script["judge"] = lambda *_: HttpError(400)
    assert "as it was" in editor(*CHECK, "-o", "last.json", code=2).stderr
    gate = counting.script["judge"] = Gate()
    with editor.start(*CHECK, "-o", "last.json") as running:
        gate.wait_until_reached()
        running.send_signal(signal.SIGINT)
        running.communicate()
    gate.open()
    assert editor.read("last.json") == "precious"

    counting.script["judge"] = lambda r, usual: (
        HttpError(400) if "Yew" in r.claim else by_figures(r, usual)
    )
    editor(*CHECK, "-o", "last.json", code=2)
    counting.script["judge"] = by_figures
    counting.requests.clear()
    editor(*CHECK, "--since", "last.json")
    assert judged(counting) == list(range(25, 40))


def test_an_agent_cancels_resumes_and_checks_again(anywhere, counting):
    text = "\n\n".join(draft(wrong=[3]).split("\n\n")[:29])
    given = {"documents": [{"text": SOURCE}], "strategy": "grounding"}
    hold_after(counting, 25)
    run_id = anywhere.start("verify_document", text=text, **given)

    def has_ruled():
        stages = anywhere.call("get_result", run_id=run_id, wait_seconds=0)["stages"]
        return len(counting.seen("judge")) == 2 and "judge" in [own["stage"] for own in stages]

    eventually(has_ruled, "one sitting to end, and one to be held")
    partial = anywhere.call("cancel_run", run_id=run_id, detail="full")
    assert (partial["status"], partial["counts"]["true"]) == ("cancelled", 24)
    assert "Ashby" not in json.dumps(anywhere.call("get_result", run_id=run_id, detail="full"))

    counting.script["judge"] = by_figures
    counting.close()
    counting.requests.clear()
    resumed = anywhere.run("verify_document", text=text, since=json.dumps(partial), **given)
    assert judged(counting) == [25, 26, 27, 28] and resumed["passed"] is False
    mended = anywhere.run(
        "verify_document", text=text.replace("503", "103"), since=resumed["run_id"], **given
    )
    assert judged(counting) == [2, 3, 4, 5] and mended["passed"] and len(mended["fixed"]) == 1


def test_a_review_shows_how_its_scores_moved(terminal, counting):
    terminal.write("idea.md", "# Tool library\n\nNeighbours lend tools.\n")
    review = ["review", "Tools", "--document", "idea.md"]
    terminal(*review, "-o", "first.json")
    advice = {"kind": "control", "severity": "low", "text": "Keep it so.", "sentences": ["P1.2"]}
    better = {"security_score": 9, "fixed": ["CS-1"], "findings": [advice]}
    counting.script["CS"] = lambda _, usual: usual | better
    terminal.write(
        "idea.md", "# Tool library\n\nNeighbours lend tools, and sign in with passkeys.\n"
    )
    out = terminal(*review, "--since", "first.json", "--fail-on", "new", "-o", "a.html").stdout
    for words in ["Fixed: 1", "Still open: 1", "up from 7.0", "up from 8.1", "The description:3"]:
        assert words in out
    assert "What was reviewed" in terminal.read("a.html")
