"""The citation audit, from the terminal, on a server and on the stack."""

import base64
import json
import math
import os
import subprocess
from pathlib import Path

import pytest

import hallmark
from deployments import MODEL, OPERATOR_KEY
from devtools import environment
from devtools.shell import ROOT
from fakes import judgement
from indexes import SERVICES, Indexes, Work

SAVED = ROOT / "tests" / "files"
PAPERS = ["paper.md", "paper.docx", "paper.pdf"]
TIDES = "Lake Orm rises by 4 centimetres at each spring tide."
PONDS = "The ponds of Vale freeze in November."
WORKS = [
    Work("Tides of the northern lakes", ["Bo Lee", "Carl Müller"], 2020, "Lake Studies"),
    Work("Ice on small ponds of the Vale", ["Chen Wu"], 2019, "Cold Water"),
    Work("Silt in river mouths", ["Ida Holm"], 2017, "Delta Review"),
    Work("Lake water as a cure for gout", ["Gus Oak"], 2016, "Folk Medicine", retracted=True),
]
DOIS = ["tide.2020.17", "ice.2019.3", "silt.2017.2", "gout.2016.1"]
ABSTRACTS = [
    f"We gauged the lakes for a year. {TIDES} {PONDS}",
    "We watched the ponds for ten winters. The ponds of Vale never freeze before January.",
    "Silt settles where rivers slow down.",
    "Lake water cures gout.",
]
for work, doi, abstract in zip(WORKS, DOIS, ABSTRACTS, strict=True):
    work.doi, work.abstract = f"10.5555/{doi}", abstract
REEDS = Work("Willows as a home for eels", ["Eva Voss"], 2015, "Marsh & Fen", "10.5555/reeds")
REEDS.volume, REEDS.issue, REEDS.pages = "12", "3", "101-119"
SOURCE = f"{TIDES} {PONDS}"
STATUSES = ["found", "found", "not_found", "differs", "retracted", "not_found"]


@pytest.fixture
def indexes(fakes):
    if WORKS[0].doi not in fakes.indexes.by_doi:
        fakes.indexes.add(*WORKS, REEDS)
    fakes.indexes.asked.clear()
    yield fakes.indexes
    fakes.indexes.failing.clear()
    fakes.indexes.is_dblp_walled, fakes.indexes.searches_left = False, math.inf


@pytest.fixture
def case(case, fakes, monkeypatch):
    monkeypatch.setattr(fakes, "case_in", lambda _: case)

    def judge(request, _usual):
        if supporting := request.citing(request.claim[:24]) and request.citing(
            request.claim[-18:-6]
        ):
            return judgement("true", supporting)
        refuting = request.citing("never freeze") if "ponds" in request.claim else []
        return judgement("false" if refuting else "inconclusive", refuting=refuting)

    case.script |= {"judge": judge, "wikipedia": lambda *_: None}
    return case


CONTACT = {"TRIBUNAL_CONTACT": "tests@example.org"}
EVERY_SOURCE = ",".join(SERVICES)


@pytest.fixture
def tribunal(binaries, fakes, tmp_path):
    def run(*arguments, sources=EVERY_SOURCE, **settings):
        env = environment.without_accounts() | fakes.settings | {"TRIBUNAL_SOURCES": sources}
        env |= {"TRIBUNAL_MODEL": MODEL, "OPENAI_API_KEY": OPERATOR_KEY} | settings
        env = {name: value for name, value in env.items() if value}
        command = [binaries / "tribunal", *arguments]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    return run


def assert_six_findings(result):
    references = result["references"]
    assert [(one["id"], one["status"]) for one in references] == list(
        zip("123456", STATUSES, strict=True)
    )
    assert "not registered" in references[2]["note"] and "dead" in references[5]["note"]
    assert references[3]["differences"][0] == {
        "field": "title",
        "cited": "Herons of the inner islands",
        "found": "Silt in river mouths",
    }
    claims = [claim for claim in result["claims"] if claim["cites"]]
    findings = ["supports", "does_not_support", *["not_read"] * 4]
    expected = [[{"reference": n, "finding": f}] for n, f in zip("123456", findings, strict=True)]
    assert [claim["cites"] for claim in claims] == expected
    miscited = [any(p["kind"] == "miscited" for p in claim["problems"]) for claim in claims]
    assert miscited == [False, True, False, False, False, False]
    assert claims[0]["verdict"] == "true" and claims[4]["verdict"] != "true"
    codes = {caveat["code"] for caveat in result["caveats"]}
    assert {"reference_not_found", "reference_differs", "reference_retracted", "link_dead"} <= codes
    assert (result["status"], result["passed"]) == ("complete", False)


def test_a_drafts_report_counts_its_faulty_references_at_the_top(tribunal, case, indexes):
    report = tribunal("verify", "--document", SAVED / "paper.md", "--depth", "quick").stdout
    head = " ".join(report.partition("These are the claims")[0].split())
    for count in [
        "References retracted: 1",
        "References not found: 2",
        "References that differ: 1",
    ]:
        assert count in head


@pytest.mark.parametrize("name", PAPERS)
def test_a_paper_gets_six_findings_on_a_server(anywhere, case, indexes, name):
    draft = {"name": name, "data": base64.b64encode((SAVED / name).read_bytes()).decode()}
    result = anywhere.run("verify_document", document=draft, depth="quick")
    assert_six_findings(result)
    assert not [one for one in indexes.repeated() if "10.5555" in one[1]]


@pytest.mark.parametrize("model", [MODEL, "builtin"])
@pytest.mark.parametrize("name", PAPERS)
def test_a_paper_gets_six_findings_in_a_terminal(tribunal, case, indexes, name, model):
    arguments = ["--document", SAVED / name, "--depth", "quick", "--json", "--fail-on", "miscited"]
    ran = tribunal("verify", *arguments, TRIBUNAL_MODEL=model)
    assert ran.returncode == 3, ran
    assert_six_findings(json.loads(ran.stdout))


def test_references_need_no_model_and_no_key(anywhere, case, indexes):
    stranger = type(anywhere)(anywhere.url)
    result = stranger.run("verify_references", text=(SAVED / "paper.md").read_text())
    assert [one["status"] for one in result["references"]] == STATUSES
    assert (result["passed"], result["tokens_used"], case.requests) == (False, 0, [])


def test_hundreds_of_references_are_looked_up_once_each_on_the_stack(owner, indexes):
    works = [Work(f"Pond {n}", ["Bo Lee"], 2020, "Ponds", f"10.5555/pond.{n}") for n in range(220)]
    indexes.add(*works)
    text = "\n".join(f"@article{{k{n}, doi={{{own.doi}}}}}" for n, own in enumerate(works * 2))
    result = owner.run("verify_references", text=text)
    assert (result["counts"]["found"], result["passed"], indexes.repeated()) == (440, True, [])
    result = owner.call("get_result", run_id=result["run_id"], detail="full")
    assert len(result["references"]) == 440
    turns = [stage["looked_up"] for stage in result["stages"] if "looked_up" in stage]
    assert len(turns) > 1 and turns[-1] == [440, 440]


def test_the_command_gates_on_a_status_and_lists_the_worst_first(tribunal, indexes, tmp_path):
    keyless = {"TRIBUNAL_MODEL": "", "OPENAI_API_KEY": "", "OLLAMA_HOST": "127.0.0.1:9"}
    for flags, code in [([], 0), (["--fail-on", "not_found"], 3), (["--fail-on=not_checked"], 0)]:
        ran = tribunal("references", SAVED / "paper.pdf", "-o", "r.md", *flags, **keyless)
        assert ran.returncode == code, ran
    table = (tmp_path / "r.md").read_text().rpartition("## References")[2]
    rows = [line.split(" | ")[0] for line in table.splitlines()]
    invented = ["| ✗ Not found: may be invented", "| ✗ Differs: may be invented"]
    worst = ["| ✗ Retracted", *invented, "| ✗ Not found", *["| • Found"] * 2]
    assert [row for row in rows if row in worst] == worst
    assert "cited “Herons of the inner islands”, found “Silt in river mouths”" in ran.stdout


def test_a_latex_draft_brings_its_bibliography(tribunal, indexes, embedded, tmp_path):
    (tmp_path / "a.tex").write_text("\\section{A}\nLakes move \\cite{lee}.\n\\bibliography{lit}")
    entry = '@article{lee, author={Lee, Bo and M\\"uller, C.}, title={Tides of the Northern Lakes}}'
    (tmp_path / "lit.bib").write_text(f"{entry}\n@book{{uncited, title={{Nothing like it}}}}")
    for where in [[], ["--endpoint", embedded.url]]:
        ran = tribunal("references", "a.tex", "--json", "--strict", *where)
        assert ran.returncode == 0, ran
        assert [one["id"] for one in json.loads(ran.stdout)["references"]] == ["lee"]


@pytest.mark.parametrize("source", ["openalex", "crossref", "doi", "dblp"])
def test_any_one_source_is_enough(tribunal, indexes, tmp_path, source):
    (tmp_path / "a.txt").write_text("\n".join((SAVED / "paper.md").read_text().splitlines()[10:14]))
    ran = tribunal("references", "a.txt", "--json", sources=source)
    statuses = [one["status"] for one in json.loads(ran.stdout)["references"]]
    assert statuses[:3] == STATUSES[:3] and statuses[3] in ("differs", "not_found")


@pytest.mark.parametrize("status", [429, 503])
def test_a_service_that_fails_leaves_references_unchecked(tribunal, indexes, status):
    indexes.failing["/"] = status
    ran = tribunal("references", SAVED / "paper.md", "--json")
    result = json.loads(ran.stdout)
    assert [one["status"] for one in result["references"][:5]] == ["not_checked"] * 5
    assert (ran.returncode, result["passed"]) == (2, False)


def test_an_invented_title_is_not_found_while_some_indexes_refuse(tribunal, indexes, tmp_path):
    indexes.is_dblp_walled, indexes.searches_left = True, 1
    invented = (f"Nemo, A. (2019). Owls at sea, part {n}. Bird Notes, 4, 77." for n in "ABCDEFGH")
    (tmp_path / "a.txt").write_text("\n".join(invented))
    ran = tribunal("references", "a.txt", "--json", "--fail-on", "not_found", **CONTACT)
    references = json.loads(ran.stdout)["references"]
    assert (ran.returncode, [one["may_be_invented"] for one in references]) == (3, [True] * 8)
    assert "allowance for today" in references[-1]["note"]
    asked = [one.service for one in indexes.asked]
    assert asked[0] == "crossref" and asked.count("openalex") <= 3


def test_an_unchecked_reference_fails_a_drafts_gate(tribunal, case, indexes, tmp_path):
    indexes.failing["/"] = 503
    entry = "Nemo, A. (2019). Owls at sea. Bird Notes, 4, 77."
    (tmp_path / "a.md").write_text(f"{TIDES}\n\n# References\n\n{entry}")
    ran = tribunal("verify", "--document", "a.md", "--fail-on", "not_found")
    assert ran.returncode in (2, 3) and "does not pass" in ran.stderr, ran


def test_a_wrong_detail_is_corrected_in_the_draft(tribunal, case, indexes, tmp_path):
    entry = "1. Voss, E. ({}). Willows as a home for eels. *Marsh & Fen*, *{}*({}), {}.\n"
    draft = f"{TIDES}\n\n# References\n\n" + entry
    (tmp_path / "a.md").write_text(draft.format(2016, 99, 1, "900–950"))
    ran = tribunal("verify", "--document", "a.md", "-o", "a.patch", "-o", "a.bib", "-o", "a.json")
    assert "Real, with a wrong detail" in ran.stdout, ran.stdout
    [reference] = json.loads((tmp_path / "a.json").read_text())["references"]
    assert reference["compared"] == [
        "title",
        "authors",
        "year",
        "venue",
        "volume",
        "issue",
        "pages",
    ]
    assert reference["corrected"].endswith("eels. Marsh & Fen, 12(3), 101–119.")
    subprocess.run(["git", "apply", "a.patch"], cwd=tmp_path, check=True)
    assert (tmp_path / "a.md").read_text() == draft.format(2015, 12, 3, "101–119")
    assert tribunal("references", "a.bib", "--strict").returncode == 0


def test_a_bibtex_file_comes_back_with_only_its_wrong_fields_changed(tribunal, indexes, tmp_path):
    entry = """@Article{{roy,
  author = "Voss, Eva", title = {{Willows as a home for eels}},
  journal = {}, year = {} ,
  pages = {}, keywords = {{mine}}}}
"""
    unfound = "@article{nemo, author={Anna Nemo}, title={Owls at sea}, journal={Bird Notes}}\n"
    (tmp_path / "a.bib").write_text("% Mine\n" + entry.format('"Ponds"', 2011, "{1--9}") + unfound)
    tribunal("references", "a.bib", "-o", "b.bib")
    lines = (tmp_path / "b.bib").read_text().splitlines(keepends=True)
    comments = [line.partition(".")[0] for line in lines if line.startswith("%")]
    assert comments == ["% Mine\n", "% Corrected", "% Not found"]
    mended = entry.format(r"{Marsh \& Fen}", "{2015}", "{101--119}")
    assert "".join(line for line in lines if not line.startswith("%")) == mended + unfound


def test_a_dead_link_is_judged_by_its_archived_copy(tribunal, case, indexes, tmp_path):
    filler = "<p>The company has run boats on the lake for many years.</p>" * 12
    indexes.archived["https://tides.example/orm"] = f"<html><p>{TIDES}</p>{filler}</html>"
    (tmp_path / "a.md").write_text(f"[{TIDES[:-1]}](https://tides.example/orm).")
    result = json.loads(tribunal("verify", "--document", "a.md", "--json").stdout)
    assert result["claims"][0]["cites"][0]["finding"] == "supports"
    assert "dead" in result["references"][0]["note"] and result["passed"] is False


def test_the_silence_of_an_abstract_is_no_miscitation(tribunal, case, indexes, tmp_path):
    (tmp_path / "a.md").write_text("Lake Orm holds 14 kinds of fish (doi:10.5555/tide.2020.17).")
    claim = json.loads(tribunal("verify", "--document", "a.md", "--json").stdout)["claims"][0]
    assert claim["cites"][0]["finding"] == "not_read"
    assert "miscited" not in [problem["kind"] for problem in claim["problems"]]


@pytest.mark.parametrize("model", [MODEL, "builtin"])
def test_without_search_a_note_to_the_wrong_file_names_the_right_one(
    tribunal, case, indexes, tmp_path, model
):
    (tmp_path / "gauges.txt").write_text(SOURCE)
    (tmp_path / "birds.txt").write_text("Herons fish in Lake Orm at each dawn.")
    notes = "[^a]: birds.txt\n\n[^b]: gauges.txt\n\n[^c]: https://doi.org/10.5555/gout.2016.1"
    (tmp_path / "a.md").write_text(f"{TIDES}[^a] {PONDS}[^b][^c]\n\n{notes}")
    evidence = ["--evidence", "gauges.txt", "--evidence", "birds.txt", "--no-search", "--json"]
    ran = tribunal("verify", "--document", "a.md", *evidence, TRIBUNAL_MODEL=model)
    wrong, right = json.loads(ran.stdout)["claims"]
    assert (wrong["verdict"], wrong["problems"][0]["kind"]) == ("partially_true", "miscited")
    assert "It is supported by gauges.txt" in wrong["summary"]
    assert [cite["finding"] for cite in right["cites"]] == ["supports", "not_read"]
    assert (right["verdict"], indexes.asked) == ("true", [])


@pytest.mark.skipif("TRIBUNAL_TEST_DATA" not in os.environ, reason="it needs the public data")
def test_faulty_entries_are_flagged_and_valid_ones_are_not(tribunal, tmp_path):
    folder = Path(os.environ["TRIBUNAL_TEST_DATA"]) / "references"
    # Every third, since the services' pace holds for their fakes too.
    entries = hallmark.lines(folder / "entries.jsonl")[::3]
    (tmp_path / "a.bib").write_text(hallmark.bibtex(entries))
    with Indexes() as own:
        own.add(*hallmark.works(folder))
        ran = tribunal("references", "a.bib", "--json", sources="dblp,doi", **own.settings)
        own.shutdown()
    score = hallmark.score(entries, json.loads(ran.stdout)["references"])
    assert score.found >= 0.95 and score.false_alarms <= 0.02, score
    assert own.repeated() == []
