"""Neither `passed` nor a gate speaks for what was not checked, and a sound claim is not doubted."""

import json

import pytest

from fakes import NO_CLAIM, HttpError, finding, judgement
from terminal import TOWNS, by_figures, lamps

RIGHT, WRONG = "The mill opened in 1832.", "The mill is 999 metres long."
SOURCE = "Oda Mill first opened in 1832. The mill is 70 metres long. Swans nest nearby."
CHECK = ["verify", "--document", "draft.md", "--evidence", "sources", "--no-search", "--json"]


@pytest.fixture
def editor(terminal, counting):
    counting.script["judge"] = lambda request, _: judgement("true", request.citing("1832"))
    terminal.write("sources/mill.txt", SOURCE)
    terminal.write("draft.md", RIGHT)
    return terminal


def check(editor, *more, code=0):
    return json.loads(editor(*CHECK, *more, code=code).stdout)


def codes(result):
    return [caveat["code"] for caveat in result["caveats"]]


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("sources/new.csv", {"sources/.gitignore": "*.csv"}),
        ("sources/new.csv", {".gitignore": "*.csv"}),
        ("sources/data/new.dat", {"sources/.ignore": "data/"}),
        ("sources/.new.csv", {}),
        ("sources/.later/new.csv", {}),
    ],
)
def test_a_file_that_a_rule_keeps_back_is_named_and_not_sent(editor, counting, name, rules):
    for path, text in (rules | {name: "Mill,Opened\nOda,1841\n", "sources/.env": "A=b"}).items():
        editor.write(path, text)
    result = check(editor, "--fail-on", "contradicted", code=3)
    assert (codes(result), result["passed"]) == (["evidence_unread"], False)
    assert name.split("/")[1] in result["warnings"][0]
    assert not [own for own in counting.requests if "1841" in own.prompt]

    assert codes(check(editor, "--evidence", name, "--strict")) == []
    assert "1841" in counting.seen("judge")[-1].prompt
    editor.write("sources/.tribunalignore", name.split("/")[1])
    assert codes(check(editor, "--strict")) == []


def test_an_ignored_report_is_not_missed(editor):
    editor.write("sources/.gitignore", "out/")
    editor.write("sources/out/empty", "")
    check(editor, "-o", "sources/out/a.html")
    assert codes(check(editor, "--strict")) == []


@pytest.mark.parametrize(
    ("sentence", "reply"),
    [
        (WRONG, judgement("inconclusive")),
        (WRONG, judgement("true", ["P1.2"])),
        ('The miller said "it never flooded at all".', judgement("inconclusive")),
        ("The mill is of brick.", judgement("false")),
        (
            "The mill is of brick.",
            judgement("inconclusive", problems=[{"words": "brick", "kind": "unconfirmed"}]),
        ),
    ],
)
def test_calling_a_claim_an_opinion_does_not_pass_it(editor, counting, sentence, reply):
    def judge(request, _):
        if request.claim == RIGHT:
            return judgement("true", request.citing("1832"))
        return (reply if request.claim == sentence else judgement("inconclusive")) | {
            "checkable": False
        }

    counting.script["judge"] = judge
    editor.write("draft.md", f"{RIGHT} The mill is lovely.")
    check(editor, "--strict")
    editor.write("draft.md", f"{RIGHT} {sentence}")
    check(editor, "--strict", code=3)


@pytest.mark.parametrize(
    ("source", "passes"),
    [
        ("Swans nest nearby.", False),
        (
            "Das Gebäude am Fluss wurde vor langer Zeit aus roten Ziegeln gebaut und steht noch.",
            True,
        ),
        ("Здание построено из красного кирпича.", True),
    ],
)
def test_support_with_no_word_in_common_passes_only_as_a_translation(
    editor, counting, source, passes
):
    counting.script["judge"] = lambda *_: judgement("true", ["P1.1"])
    editor.write("sources/mill.txt", source)
    editor.write("draft.md", "The building by the river was made of red bricks.")
    result = check(editor)
    assert (result["passed"], result["human_review"]["required"]) == (passes, not passes)


def test_a_refutation_that_cannot_be_placed_asks_for_review(editor, counting):
    counting.script["judge"] = lambda r, _: judgement("true", r.citing("1832"), ["P7.1"])
    assert "refutation_dropped" in codes(check(editor, "--strict", code=3))


def test_a_marker_with_no_entry_stops_the_pass_with_search_off(editor):
    editor.write("draft.md", f"{RIGHT[:-1]} [7].")
    result = check(editor, "--strict", code=3)
    assert [own["status"] for own in result["references"]] == ["not_found"]


def by_words(request, _usual):
    """Each claim is about the mill's year or its length, and so is each source."""
    ids = request.citing("1832" if "1832" in request.claim else "metres long")
    if not ids:
        return judgement("inconclusive")
    is_same = "1832" in request.claim or "70" in request.sentences[ids[0]]
    return judgement("true", ids[:1]) if is_same else judgement("false", refuting=ids)


def answer(embedded, text, *documents):
    given = [{"text": own} for own in documents]
    return embedded.run("verify_document", text=text, documents=given, strategy="grounding")


def kinds(result):
    return [problem["kind"] for claim in result["claims"] for problem in claim["problems"]]


def test_a_stray_marker_does_not_switch_off_the_audit_of_the_others(embedded, counting):
    counting.script["judge"] = by_words
    text = f"{RIGHT[:-1]} [2]. The mill is 70 metres long [3]."
    result = answer(embedded, text, SOURCE, "The mill has swans.")
    assert kinds(result) == ["miscited"] and not result["passed"]
    assert [own["status"] for own in result["references"]] == ["found", "not_found"]
    assert answer(embedded, f"{RIGHT[:-1]} [1].", SOURCE)["passed"]


@pytest.mark.parametrize(
    ("second", "problems"),
    [
        ("The mill opened in 1832. The mill is 90 metres long.", ["miscited"]),
        ("The mill has swans.", ["miscited"]),
        ("The mill opened in 1832.", []),
    ],
)
def test_each_source_of_a_sentence_must_support_a_part_and_contradict_none(
    embedded, counting, second, problems
):
    def judge(request, _):
        year, length = request.citing("1832"), request.citing("70 metres")
        if wrong := request.citing("90 metres") if not length else []:
            return judgement("false", refuting=wrong)
        return judgement("true" if length else "inconclusive", year[:1] + length)

    counting.script["judge"] = judge
    text = "The mill opened in 1832 and is 70 metres long [1][2]."
    result = answer(embedded, text, SOURCE, second)
    assert (kinds(result), result["passed"]) == (problems, not problems)


def test_a_cited_source_that_was_not_read_stops_the_pass(embedded, counting):
    counting.script["judge"] = by_words
    result = answer(embedded, f"{RIGHT[:-1]} [1-5].", *(f"{SOURCE} {own}." for own in TOWNS[:5]))
    assert (codes(result), result["passed"]) == (["citation_not_read"], False)


@pytest.mark.parametrize("gate", ["contradicted", "false", "figure_conflict", "not_found", "new"])
def test_no_gate_passes_a_draft_with_an_unread_chapter(editor, gate):
    editor.write("a.tex", f"\\begin{{document}}\n{RIGHT}\n\n\\input{{absent}}\n\\end{{document}}")
    ran = editor("verify", "--document", "a.tex", *CHECK[3:], "--fail-on", gate, code=3)
    assert "part of the text was not read" in ran.stderr


def test_no_gate_passes_a_claim_on_which_no_ruling_stands(editor, counting):
    counting.script["judge"] = lambda *_: judgement("false")
    check(editor, "--fail-on", "contradicted", code=3)
    counting.script["judge"] = lambda *_: judgement("inconclusive")
    check(editor, "--fail-on", "contradicted")
    check(editor, "--fail-on", "unconfirmed", code=3)
    counting.script["judge"] = lambda *_: NO_CLAIM
    editor.write("draft.md", "The mill is lovely.")
    check(editor, "--fail-on", "contradicted", code=3)
    editor("references", "draft.md", "--fail-on", "not_found", code=3)


def test_an_error_that_moved_to_an_unread_chapter_is_not_fixed(editor, counting):
    counting.script["judge"] = by_figures
    editor.write("sources/mill.txt", f"{lamps('Ashby', 100)} {lamps('Elmby', 108)} Both are old.")
    for rest, more in [(lamps("Elmby", 7), []), ("\\input{absent}", ["--since", "a.json"])]:
        editor.write("a.tex", f"\\section{{}}\n{lamps('Ashby', 100)}\n\n{rest}\n")
        editor("verify", "--document", "a.tex", *CHECK[3:], "-o", "a.json", *more)
    assert editor.json("a.json")["fixed"] == []


def test_history_on_a_server_knows_what_the_command_could_not_read(editor, stack):
    (editor.folder / "sources/scan.pdf").write_bytes(b"%PDF-1.4 cut short")
    editor.env["TRIBUNAL_ACCESS_KEY"] = key = stack.new_key()
    result = check(editor, "--endpoint", stack.anonymous.url, "--save", "--strict", code=3)
    saved = stack.anonymous.with_key(key).call("get_result", run_id=result["run_id"])
    assert (saved["saved_to_history"], saved["passed"]) == (True, False)
    assert codes(saved) == codes(result) == ["evidence_unread"]


def test_an_earlier_version_of_the_draft_cannot_confirm_it(editor, counting):
    counting.script["judge"] = lambda r, _: judgement("true", r.citing(r.claim) or r.citing("1832"))
    sentences = [lamps(town, 7) for town in TOWNS[:6]]
    editor.write("sources/draft-v1.md", " ".join(sentences))
    editor.write("draft.md", " ".join([*sentences, RIGHT]))
    result = check(editor, "--strict", code=3)
    assert codes(result) == ["copy_supplied"] and "draft-v1.md" in result["warnings"][0]


def test_nor_can_one_that_differs_in_a_figure_and_a_sentence(editor, counting):
    counting.script["judge"] = lambda r, _: judgement("true", r.citing(r.claim) or r.citing("1832"))
    sentences = [lamps(town, 7) for town in TOWNS[:6]]
    editor.write("sources/draft-v1.md", " ".join([*sentences, "It had 12 swans."]))
    editor.write("draft.md", " ".join([*sentences, RIGHT]))
    assert codes(check(editor, "--strict", code=3)) == ["copy_supplied"]


@pytest.mark.parametrize("mark", ["[Source 2]", "[doc2]", "[Document 7]", "[b.md]", "[c.md]"])
def test_an_answer_is_held_to_the_document_that_it_names_in_any_usual_way(embedded, counting, mark):
    counting.script["judge"] = by_words
    given = [{"title": "a.md", "text": SOURCE}, {"title": "b.md", "text": "The mill has swans."}]
    for own, passes in [(mark, False), ("[a.md]", True), ("[Source 1]", True)]:
        text = f"{RIGHT[:-1]} {own}."
        result = embedded.run("verify_document", text=text, documents=given, strategy="grounding")
        assert result["passed"] == passes


@pytest.mark.parametrize("mark", ["\n\nSource: [2]", "\n\n[2]", "\n\nSee [b.md].", " [0]"])
def test_a_citation_on_a_line_of_its_own_is_tested(embedded, counting, mark):
    counting.script["judge"] = lambda r, usual: (
        by_words(r, usual) if "1832" in r.claim else NO_CLAIM
    )
    given = [{"title": "a.md", "text": SOURCE}, {"title": "b.md", "text": "The mill has swans."}]
    for own, passes in [(mark, False), ("\n\nSource: [1]", True)]:
        result = embedded.run(
            "verify_document", text=RIGHT + own, documents=given, strategy="grounding"
        )
        assert result["passed"] == passes


def test_a_list_is_judged_again_when_its_lead_in_changes(editor, counting):
    items = [f"- a wheel of 1832 at {town}" for town in TOWNS]
    editor.write("draft.md", "\n".join(["Oda Mill has:", "", *items]))
    check(editor, "-o", "last.json")
    editor.write("draft.md", editor.read("draft.md").replace("Oda", "Tarn"))
    counting.requests.clear()
    check(editor, "--since", "last.json")
    assert len(counting.judged()) == 41 and len(counting.requests) == 2
    assert all("Tarn Mill has:" in request.raw for request in counting.requests)


def test_a_list_that_only_looks_like_references_is_judged_unless_it_is_cited(editor):
    board = "## Board\n\n1. Zorg, A. (2020). Chief Executive. Harlow Works.\n"
    board += "2. Reed, A. (2021). Convicted Fraudster. Leeds Prison."
    for mark, is_judged in [("", True), (" [1]", False)]:
        editor.write("draft.md", f"{RIGHT}{mark}\n\n{board}")
        claims = [own["claim"] for own in check(editor)["claims"]]
        assert ("Convicted Fraudster." in claims) == is_judged


def test_an_organisation_is_cited_by_its_name(editor):
    entry = "World Health Organization. 2019. Mills of the North. WHO Press."
    text = f"{RIGHT[:-1]} (World Health Organization 2019).\n\n## References\n\n{entry}"
    editor.write("draft.md", text)
    assert [own["status"] for own in check(editor)["references"]] == ["not_checked"]


def test_an_interval_is_no_marker(editor):
    editor.write("sources/mill.txt", f"{SOURCE} In 1832 its wheel had the range [12, 18].")
    editor.write("draft.md", "The wheel of 1832 had the range [12, 18].")
    assert check(editor)["references"] == []


def test_a_refutation_fails_the_gate_though_the_judge_names_no_words(editor, counting):
    counting.script["judge"] = lambda r, _: judgement("true", r.citing("1832"), r.citing("70"))
    check(editor, "--fail-on", "contradicted", code=3)


def test_a_row_with_evidence_under_another_name_is_not_searched_for(editor, counting):
    editor.write("rows.jsonl", json.dumps({"claim": RIGHT, "evidence": [SOURCE]}))
    ran = editor("batch", "rows.jsonl", "--strategy", "fact-check", code=1)
    assert "name that column documents" in ran.stderr and counting.requests == []


def test_a_cell_past_the_header_is_checked(editor, counting):
    editor.write("draft.md", "| Mill | Opened |\n|---|---|\n| Oda | 1832 | 999 metres |\n")
    check(editor)
    assert [own for own in counting.seen("judge") if "999 metres" in own.claim]


def test_a_claim_that_a_search_finds_only_word_for_word_asks_for_review(embedded, case):
    case.script["wikipedia"] = lambda *_: f"The river is short.\n{case.claim}"
    case.script["judge"] = lambda request, _: judgement("true", request.citing(case.claim))
    result = embedded.run("verify", claim_text=case.claim)
    assert (codes(result), result["passed"]) == (["repeats_claim"], False)


def test_a_sound_claim_is_green_though_it_copies_a_long_source(editor, counting):
    filler = (f"Heron {n} fished at weir {n * 7} for an hour." for n in range(4000))
    editor.write("sources/mill.txt", "\n\n".join([RIGHT, *filler]))
    counting.script["judge"] = lambda request, _: judgement("true", request.citing(RIGHT))
    report = editor(*CHECK[:-1], "--all", "--strict").stdout
    assert "✓ 1 OF 1 CLAIM TRUE" in report and "✓ Passed" in report
    assert "caveat" not in report.lower() and "exclude" not in report


@pytest.mark.parametrize(("score", "severity"), [(1, "critical"), (1, "low"), (8, "critical")])
def test_x_can_hold_a_concept_to_revise(embedded, case, score, severity):
    risk = finding("risk", "Nobody wants it.")["findings"][0] | {"severity": severity}
    scores = {"innovation_score": score, "strategic_value": score, "findings": [risk]}
    case.script["X"] = lambda _, usual: usual | scores
    case.script["CS"] = lambda _, usual: usual | {"security_score": 8}
    result = embedded.run("run_full_trinity", **case.concept)
    assert result["synthesis"]["recommendation"] == "revise"


def test_a_seat_that_failed_in_a_second_review_is_asked_again(embedded, case):
    first = embedded.run("run_full_trinity", **case.concept, documents=[{"text": SOURCE}])
    case.script["CS"] = lambda *_: HttpError(400)
    second = embedded.run("run_full_trinity", **case.concept, since=first["run_id"])
    assert "sources were not sent again" in " ".join(second["warnings"])
    del case.script["CS"]
    case.requests.clear()
    embedded.run("run_full_trinity", **case.concept, since=second["run_id"])
    assert [request.stage for request in case.requests] == ["CS"]
