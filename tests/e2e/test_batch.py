"""`tribunal batch`, on files as pipelines write them."""

import json
import os
import signal
from pathlib import Path

import pytest

from caller import eventually
from deployments import serving
from devtools.shell import ROOT
from fakes import NO_CLAIM, HttpError, judgement
from terminal import TOWNS, by_figures, lamps

EXPORTS = sorted((ROOT / "tests" / "files" / "rows").glob("*.[cj]s*"))


def row(n, is_right=True):
    text = lamps(TOWNS[n], 100 + n + (not is_right))
    return {"id": f"r{n}", "text": text, "documents": [lamps(TOWNS[n], 100 + n)]}


def lines(rows):
    return "".join(json.dumps(own) + "\n" for own in rows)


def printed(ran):
    return [json.loads(line) for line in ran.stdout.splitlines()]


def by_copy(request, _usual):
    supporting = request.citing(request.claim)
    return judgement("true" if supporting else "inconclusive", supporting)


@pytest.mark.parametrize("path", EXPORTS, ids=lambda path: path.name)
def test_what_ragas_and_deepeval_export_is_read_whole(terminal, counting, path):
    counting.script["judge"] = by_copy
    first, second = printed(terminal("batch", path))
    assert (first["id"], first["passed"], second["id"], second["passed"]) == (1, True, 2, False)
    assert [passage["sentences"] for passage in first["passages"]] == [
        ["The mill's bridge opened in 1932.", 'It is called "the Long Span", after C:\\new.'],
        ["Café Müller stands on its north bank, 40 m away.", "🌉"],
    ]
    assert any("When did it open?" in request.prompt for request in counting.seen("judge"))


CELLS = [lamps("Ashby", 100), "Café. " + lamps("Ashby", 100)]


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("Our answers\r\n\r\nAnswer;Contexts\r\n;\r\n{};{}\r\n".format(*CELLS).encode("cp1252"), 5),
        ("Actual Output\tRetrieval Context\n\n{}\t{}".format(*CELLS).encode("utf-16"), 3),
        ('\ufeffsep=,\n"claim","documents"\n{},"[""{}""]"\n'.format(*CELLS).encode(), 3),
        (b"\n" + json.dumps([{"text": CELLS[0], "documents": CELLS[1]}], indent=2).encode(), 3),
        (json.dumps({"text": CELLS[0], "documents": [{"text": CELLS[1]}]}, indent=2).encode(), 1),
    ],
)
def test_a_file_gives_the_same_however_it_was_saved(terminal, content, line):
    (terminal.folder / "rows.txt").write_bytes(content)
    [result] = printed(terminal("batch", "rows.txt", "--strict"))
    assert result["line"] == line and result["passages"][0]["sentences"][0] == "Café."


def test_lines_that_end_in_a_carriage_return_alone_are_named_as_the_cause(terminal):
    terminal.write("a.jsonl", lines([row(0), row(1)]).replace("\n", "\r"))
    assert "carriage return alone" in terminal("batch", "a.jsonl", code=1).stderr


def test_a_bad_row_fails_with_its_line_and_the_rest_go_on(terminal):
    rows = [row(0), {"text": "No documents."}, row(1, is_right=False), row(2)]
    terminal.write("a.jsonl", lines(rows[:2]) + '\n{"text": "cut\n' + lines(rows[2:]))
    ran = terminal("batch", "a.jsonl", "-o", "all.json", "-o", "sum.md", code=1)
    results = printed(ran)
    assert [(one["line"], one["passed"]) for one in results] == [
        (1, True),
        (2, False),
        (4, False),
        (5, False),
        (6, True),
    ]
    assert terminal.json("all.json") == results and "2 of 5 rows passed" in terminal.read("sum.md")
    for words in [
        "line 2: it has no documents",
        "line 4: the row is not JSON",
        "40.0%",
        "contradicted: 1 row",
        "300 tokens",
    ]:
        assert words in ran.stderr
    terminal("batch", "a.jsonl", "--min-pass", "40%")
    terminal("batch", "a.jsonl", "--min-pass", "0.41", code=3)
    terminal("batch", "a.jsonl", "--fail-on", "misquoted", code=3)


def test_a_file_that_breaks_off_has_no_pass_rate(terminal):
    terminal.write("a.json", json.dumps([row(0), row(1)])[:-20])
    assert "NO PASS RATE" in terminal("batch", "a.json", "--min-pass", "0.1", code=1).stderr
    terminal.write("b.csv", "name,age\nAnn,3\n")
    assert "no header names a column" in terminal("batch", "b.csv", code=1).stderr


def test_a_bare_answer_is_judged_with_its_question_and_a_refusal_is_named(terminal, counting):
    counting.script["judge"] = lambda request, _: (
        judgement("true", ["P1.1"]) if request.claim == "Yes." else NO_CLAIM
    )
    asked = {"question": "Has Ashby's bridge 100 lamps?", "documents": [lamps("Ashby", 100)]}
    terminal.write("a.jsonl", lines(asked | {"text": text} for text in ["Yes.", "I don't know."]))
    ran = terminal("batch", "a.jsonl")
    assert [one["passed"] for one in printed(ran)] == [True, False]
    assert "only declines: 1 row" in ran.stderr


def test_an_outage_is_exit_2_and_no_score_and_is_not_sat_through(terminal, counting):
    counting.script["judge"] = lambda *_: HttpError(400)
    terminal.write("a.jsonl", lines(row(n % 40) for n in range(400)))
    terminal.write("junit.xml", "precious")
    ran = terminal("batch", "a.jsonl", "--min-pass", "0.9", "-o", "junit.xml", code=2)
    assert "NO PASS RATE" in ran.stderr and "%" not in ran.stderr
    assert len(printed(ran)) < 50 and terminal.read("junit.xml") == "precious"


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_killed_half_way_it_resumes_without_paying_twice(terminal, counting, how):
    terminal.write("a.jsonl", lines(row(n) for n in range(20)))
    gate, batch = (
        counting.hold("judge"),
        ["batch", "a.jsonl", "--results", "done.jsonl", "--jobs", "4"],
    )
    held = TOWNS[2:3] + TOWNS[11:20]
    counting.script["judge"] = lambda r, usual: by_figures(
        r, gate(r, usual) if any(town in r.claim for town in held) else usual
    )
    with terminal.start(*batch) as running:
        eventually(lambda: len(counting.seen("judge")) == 14, "four rows to be held")
        eventually(lambda: terminal.read("done.jsonl").count("\n") == 10, "the rest to be kept")
        running.send_signal(how)
        running.communicate()
    with (terminal.folder / "done.jsonl").open("a") as file:
        file.write('{"row":"12')
    counting.script["judge"] = by_figures
    counting.requests.clear()

    ran = terminal(*batch, "--strict")
    assert [one["id"] for one in printed(ran)] == [f"r{n}" for n in range(20)]
    assert len(counting.requests) == 10
    assert "10 rows were done earlier" in ran.stderr and "change" not in ran.stdout
    counting.requests.clear()
    assert printed(terminal(*batch)) == printed(ran) and counting.requests == []
    terminal(*batch, "--model", "openai/another")
    assert len(counting.seen("judge")) == 20
    assert (
        "something other" in terminal("batch", "done.jsonl", "--results", "a.jsonl", code=1).stderr
    )


def test_a_killed_batch_keeps_the_sittings_of_a_row_that_had_not_ended(terminal, counting):
    text, gate = " ".join(lamps(town, 7) for town in TOWNS), counting.hold("judge")
    source = " ".join(lamps(town, 8) for town in TOWNS)
    terminal.write("a.jsonl", lines([{"text": text, "documents": [source]}]))
    counting.script["judge"] = lambda r, usual: by_figures(
        r, gate(r, usual) if "Yew" in r.claim else usual
    )
    batch = ["batch", "a.jsonl", "--results", "done.jsonl"]
    with terminal.start(*batch) as running:
        gate.wait_until_reached()
        eventually(lambda: terminal.read("done.jsonl.begun"), "the first sitting to be kept")
        running.kill()
        running.communicate()
    counting.script["judge"] = by_figures
    counting.requests.clear()
    assert printed(terminal(*batch))[0]["counts"]["false"] == 40 and len(counting.judged()) == 15


def test_a_hosted_server_gives_the_same_and_its_rate_limit_is_waited_out(terminal, fakes, binaries):
    terminal.write("a.jsonl", lines(row(n, n != 1) for n in range(5)))
    command = [binaries / "tribunal", "serve", "--listen"]
    with serving(command, fakes, terminal.folder, TRIBUNAL_RATE_LIMIT="3") as server:
        ran = terminal("batch", "a.jsonl", "--endpoint", server.url)
    assert [one["passed"] for one in printed(ran)] == [True, False, True, True, True]
    assert "limit on runs a minute" in ran.stderr


def test_the_built_in_judge_checks_rows(terminal):
    wrong = row(1) | {"text": lamps(TOWNS[1], 7)}
    terminal.write("a.jsonl", lines([row(0), wrong]))
    ran = terminal("batch", "a.jsonl", "--provider", "builtin")
    assert [one["passed"] for one in printed(ran)] == [True, False]


@pytest.mark.skipif("TRIBUNAL_TEST_DATA" not in os.environ, reason="it needs the public data")
def test_ragtruth_is_read_as_it_is(terminal, counting):
    path = Path(os.environ["TRIBUNAL_TEST_DATA"]) / "grounding" / "ragtruth.jsonl"
    counting.script["judge"] = by_copy
    ids = [json.loads(line)["id"] for line in path.read_text().splitlines()]
    results = printed(terminal("batch", path))
    assert [(one["id"], one["status"]) for one in results] == [(id, "complete") for id in ids]
    assert len(counting.requests) < 1.05 * len(ids)
