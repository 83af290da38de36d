"""Nothing goes to a search service or an index unasked, and the caller hears first when it does."""

import json
import selectors

import pytest

from deployments import serving
from devtools.shell import fetch
from fakes import NO_CLAIM, SOURCES, judgement
from indexes import Work

RIGHT = "The mill opened in 1832."
SOURCE = "Oda Mill first opened in 1832. It is 70 metres long."
WORK = Work("Mills of the Oda", ["Bo Lee"], 2020, "Mills", "10.5555/mill.1", SOURCE)
CITING = f"{RIGHT[:-1]} [1].\n\n## References\n\n1. Lee, B. (2020). {WORK.title}. doi:{WORK.doi}\n"
# No such name resolves, so a visit would end at the archive's fake.
LINKED = f"{CITING}2. https://mills.invalid/oda\n"
CHECK = ["verify", "--document", "draft.md", "--evidence", "source.txt", "--json"]


@pytest.fixture
def outside(fakes, counting):
    """Gives the services that were asked since it was last called."""
    if WORK.doi not in fakes.indexes.by_doi:
        fakes.indexes.add(WORK)
    counting.script["judge"] = lambda request, _: (
        judgement("true", request.citing("1832")) if "1832" in request.claim else NO_CLAIM
    )

    def asked():
        names = {own.service for own in fakes.indexes.asked}
        names |= {own.service for own in counting.seen("wikipedia")}
        fakes.indexes.asked.clear()
        counting.requests.clear()
        return names

    asked()
    yield asked
    fakes.indexes.failing.clear()


@pytest.fixture
def editor(terminal, outside):
    terminal.env["TRIBUNAL_SOURCES"] = SOURCES
    terminal.write("source.txt", SOURCE)
    terminal.write("draft.md", CITING)
    return terminal


def codes(result):
    return [caveat["code"] for caveat in result["caveats"]]


@pytest.mark.parametrize("where", ["here", "hosted"])
def test_the_command_sends_nothing_out_when_it_has_evidence(editor, outside, embedded, where):
    more = ["--endpoint", embedded.url] if where == "hosted" else []
    editor.write("draft.md", LINKED)
    ran = editor(*CHECK, *more, "--strict", code=3)
    result = json.loads(ran.stdout)
    assert (outside(), result["searches"], result["counts"]["true"]) == (set(), [], 1)
    assert "--look-up" in result["warnings"][0] and "indexes" not in ran.stderr
    editor(*CHECK, *more, "--fail-on", "not_found", code=3)
    for waiver in (["--no-search"], ["--strategy", "grounding"]):
        editor(*CHECK, *more, *waiver, "--strict")
    claim = ["verify", f"{RIGHT} doi:{WORK.doi}", "--evidence", "source.txt", *more, "--strict"]
    assert "--look-up" in editor(*claim, code=3).stdout
    editor(*claim, "--no-search")
    assert outside() == set()


def test_a_server_sends_nothing_out_when_it_has_documents(anywhere, outside, counting):
    documents = [{"text": SOURCE}]
    result = anywhere.run("verify_document", text=LINKED, documents=documents)
    assert (result["passed"], result["counts"]["true"]) == (False, 1)
    assert anywhere.run("verify", claim_text=RIGHT, documents=documents)["passed"]
    assert anywhere.run("verify_document", text=LINKED, documents=documents, search=False)["passed"]
    assert outside() == set()

    result = anywhere.run("verify_document", text=CITING, documents=documents, look_up=True)
    assert (result["passed"], outside()) == (True, {"openalex", "crossref"})
    assert "look_up" in [stage["stage"] for stage in result["stages"]]
    anywhere.run("verify", claim_text=RIGHT, documents=documents, search=True)
    assert outside() == {"wikipedia"}
    # In other words, since the first search is cached.
    anywhere.run("verify", claim_text=f"{counting.word} {RIGHT}", depth="quick")
    assert outside() == {"wikipedia"}


def test_a_batch_searches_only_for_a_row_without_documents(editor, outside):
    editor.write("a.jsonl", json.dumps({"claim": RIGHT, "documents": [SOURCE]}))
    batch = ["batch", "a.jsonl", "--strategy", "fact-check"]
    assert ("Wikipedia" in editor(*batch).stderr, outside()) == (False, set())
    assert (editor(*batch, "--search").stderr.count("Wikipedia"), outside()) == (1, {"wikipedia"})
    editor.write("a.jsonl", "\n".join([json.dumps({"claim": RIGHT})] * 3))
    assert (editor(*batch).stderr.count("Wikipedia"), outside()) == (1, {"wikipedia"})


@pytest.mark.parametrize(
    ("command", "first", "named", "unnamed"),
    [
        ([*CHECK[:2], "plain.md", *CHECK[3:], "--search"], "search", "Wikipedia (127.0.0.1)", None),
        ([*CHECK[:2], "plain.md", *CHECK[3:], "--look-up"], "judge", "Crossref (127.", "Wikipedia"),
        (["verify", RIGHT], "search", "Wikipedia", None),
        (["review", "Mill", RIGHT, "--search"], "search", "Wikipedia", "references"),
    ],
)
def test_the_command_says_where_before_anything_is_sent(
    editor, outside, counting, command, first, named, unnamed
):
    editor.write("plain.md", RIGHT)
    gate = counting.hold(first)
    with editor.start(*command) as running, selectors.DefaultSelector() as ready:
        gate.wait_until_reached()
        ready.register(running.stderr, selectors.EVENT_READ)
        said, asked = running.stderr.readline() if ready.select(0) else "", outside()
        gate.open()
        running.communicate()
    assert named in said and (unnamed is None or unnamed not in said) and asked == set()
    assert first == "judge" or outside()


def test_a_server_says_where_in_its_first_progress_and_on_its_privacy_page(anywhere, outside):
    heard = []
    anywhere.call("verify", on_progress=heard.append, claim_text=RIGHT)
    assert "Wikipedia" in heard[0] and "127.0.0.1" not in heard[0]
    page = fetch(anywhere.url.removesuffix("mcp") + "privacy").decode()
    for words in ["Wikipedia", "Crossref", "links that your text cites are visited"]:
        assert words in page


def test_going_on_without_the_sources_is_refused(editor, outside, embedded):
    editor(*CHECK, "-o", "last.json")
    again = ["verify", "--document", "draft.md", "--since", "last.json", "-o", "last.json"]
    assert "must be sent again" in editor(*again, code=1).stderr
    for given in ({}, {"strategy": "grounding"}):
        since = editor.read("last.json")
        refusal = embedded.refusal("verify_document", text=CITING, since=since, **given)
        assert "must be sent again" in refusal
    assert outside() == set()
    editor(*again, "--search")


def test_no_gate_passes_references_that_an_index_did_not_answer_for(editor, fakes):
    fakes.indexes.failing["/"] = 503
    for gate in ("not_found", "retracted", "link_dead", "miscited", "new"):
        assert "not pass" in editor(*CHECK, "--search", "--fail-on", gate, code=3).stderr
    editor(*CHECK, "--search", "--fail-on", "contradicted")


def test_a_retraction_that_could_not_be_asked_about_stops_the_pass(editor, fakes):
    commands = [
        ["references", "draft.md", "--json"],
        ["verify", f"{RIGHT} doi:{WORK.doi}", "--json"],
    ]
    for command in commands:
        editor(*command, "--strict")
    fakes.indexes.failing["/crossref/"] = 503
    for command in commands:
        result = json.loads(editor(*command, "--fail-on", "retracted", code=3).stdout)
        assert "retraction_not_checked" in codes(result) and not result["passed"]


def test_a_lone_claims_pmid_is_looked_up(editor, fakes):
    result = json.loads(editor("verify", f"{RIGHT} PMID: 31452104", "--json").stdout)
    assert [(own["kind"], own["status"]) for own in result["reference_checks"]] == [
        ("pmid", "not_found")
    ]
    assert any("31452104" in own.target for own in fakes.indexes.asked)


def test_what_costs_nothing_has_no_daily_cap(binaries, fakes, tmp_path):
    command = [binaries / "tribunal", "serve", "--listen"]
    settings = {"TRIBUNAL_MODEL": "builtin", "TRIBUNAL_DAILY_RUNS": "1"}
    with serving(command, fakes, tmp_path, **settings) as server:
        for _ in range(2):
            text = f"{RIGHT} The mill is 70 metres long."
            given = {"documents": [{"text": SOURCE}], "search": False}
            result = server.run("verify_document", text=text, **given)
            assert (len(result["claims"]), result["claims_not_checked"]) == (2, 0)
