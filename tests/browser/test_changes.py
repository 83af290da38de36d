"""The page when the form changes after a check: no result misleads, and no text is lost."""

import json

import pytest
from playwright.sync_api import expect

from fakes import HttpError, judgement
from reader import (
    CORRECTED,
    DRAFT,
    FILES,
    MODEL_KEY,
    SOURCE,
    assert_accessible,
    check,
    download,
    drop,
    enter,
    excuse_status,
    press,
    serve,
)
from terminal import by_figures, lamps

WRONG = "Ashton's bridge has 7 lamps."
RIGHT = "Ashton's bridge has 101 lamps."


def choose(page, name, data):
    drop(page, "#draft-zone", name, data)
    expect(page.locator("#draft-list")).to_contain_text(name)


def add_source(page):
    enter(page, page.locator("#text").input_value())


def test_a_result_says_when_the_form_has_moved_on(page):
    notice = page.get_by_text("changed since this result")
    enter(page, RIGHT)
    check(page)
    expect(notice).to_be_hidden()
    page.locator("#text").fill(WRONG)
    expect(notice).to_be_visible()
    page.reload()
    expect(notice).to_be_visible()
    assert_accessible(page, "outdated")
    page.locator("#text").fill(RIGHT)
    expect(notice).to_be_hidden()
    press(page, "Remove lamps.txt")
    expect(notice).to_be_visible()


def test_two_sources_of_one_name_are_both_kept(page):
    enter(page)
    drop(page, "#sources-zone", "lamps.txt", SOURCE.encode())
    drop(page, "#sources-zone", "lamps.txt", lamps("Ashton", 7).encode())
    expect(page.locator("#source-list bdi")).to_have_text(["lamps.txt", "lamps (2).txt"])


def test_a_correction_never_lands_on_another_copy_of_its_sentence(page, visit):
    draft = f"{WRONG}\n\nIt was printed as `{WRONG}`"
    enter(page, draft)
    check(page)
    swapped = "\n\n".join(reversed(draft.split("\n\n")))
    press(page, "Accept the correction")
    for edited in [draft.replace(WRONG, "Ashton's bridge has many lamps.", 1), swapped]:
        page.locator("#text").fill(edited)
        press(page, CORRECTED)
        expect(page.get_by_role("alert")).to_contain_text("edited a sentence")
        expect(page.locator("#text")).to_have_value(edited)
    excuse_status(visit, 400)
    page.locator("#text").fill(f"Preface. {draft}")
    assert download(page, CORRECTED)[1] == f"Preface. {draft.replace(WRONG, RIGHT, 1)}"


def test_an_accepted_correction_can_be_undone_after_a_reload(page):
    enter(page)
    check(page)
    press(page, "Accept the correction")
    page.reload()
    expect(page.locator(".paper ins")).to_have_text("101")
    press(page, "Previous")
    press(page, "Undo the correction")
    assert download(page, CORRECTED)[1] == DRAFT


def test_text_that_a_file_displaced_can_be_brought_back(page):
    enter(page)
    choose(page, "wrong.txt", b"Other words.")
    choose(page, "footbridge.pdf", (FILES / "footbridge.pdf").read_bytes())
    page.reload()
    assert_accessible(page, "displaced")
    press(page, "Bring back the earlier text")
    expect(page.locator("#text")).to_have_value(DRAFT)
    expect(page.locator("#draft-list")).to_be_empty()


def test_a_check_does_not_put_its_text_over_a_newer_file_of_that_name(page, case):
    gate = case.hold("judge")
    add_source(page)
    choose(page, "draft.txt", WRONG.encode("utf-16"))
    press(page, "Check")
    expect(page.get_by_role("status")).to_contain_text("Working.")
    gate.wait_until_reached()
    choose(page, "draft.txt", (SOURCE * 2).encode("utf-16"))
    expect(page.locator("#draft-list .facts")).not_to_have_text("1 KB")
    gate.open()
    expect(page.get_by_text("changed since this result")).to_be_visible()
    expect(page.locator("#text")).to_have_value("")


def test_the_corrected_text_is_the_checked_drafts_as_it_was_saved(page):
    saved = "\ufeff" + DRAFT.replace("\n", "\r\n")
    add_source(page)
    choose(page, "draft.md", saved.encode())
    check(page)
    press(page, "Accept the correction")
    corrected = ("draft-corrected.md", saved.replace("7", "101"))
    assert download(page, "Download the corrected text") == corrected
    for name, data in {"other.txt": b"Other words.", "a.pdf": b"%PDF"}.items():
        choose(page, name, data)
        assert download(page, "Download the corrected text") == corrected


def test_other_work_gets_no_credit_for_the_last_ones_problems(page):
    enter(page)
    check(page)
    choose(page, "other.txt", b"Visitors to Oakby count 115 lights on its crossing.")
    press(page, "Check")
    expect(page.locator("#result header")).to_contain_text("other.txt")
    expect(page.locator("#result")).not_to_contain_text("Fixed")

    page.get_by_label("A concept").check()
    for name, text in {"Tools": "Neighbours lend drills.", "Bees": "Hives on roofs."}.items():
        page.get_by_label("The concept's name").fill(name)
        page.locator("#text").fill(text)
        press(page, "Review")
        expect(page.locator("#result .subject")).to_have_text(name)
    expect(page.locator("#result")).not_to_contain_text("Still open")
    page.locator("#text").fill("Rooftop honey, sold by the jar.")
    press(page, "Review again")
    expect(page.locator("#result")).to_contain_text("Still open")


def test_a_papers_plain_text_gets_no_credit_for_what_it_lacks(page):
    paper = (FILES / "paper.docx").read_bytes()
    add_source(page)
    choose(page, "paper.docx", paper)
    check(page)
    expect(page.locator("#text")).to_have_value("")
    page.locator("#text").fill(page.locator(".paper").inner_text())
    expect(page.locator("#go")).to_have_text("Check")
    choose(page, "paper v2.docx", paper)
    press(page, "Check again")
    expect(page.locator("#result header")).to_contain_text("paper v2.docx")
    expect(page.locator("#result")).not_to_contain_text("has no entry for it")


def test_after_a_reload_the_text_does_not_go_to_a_provider_that_was_not_chosen(page, case):
    enter(page)
    page.get_by_text("Keys", exact=True).click()
    page.get_by_label("Your provider").select_option("anthropic")
    page.get_by_label("Your model key").fill(MODEL_KEY)
    page.reload()
    press(page, "Check")
    expect(page.get_by_role("alert")).to_contain_text("give your model key for anthropic")
    expect(page.get_by_label("Your model key")).to_be_visible()
    assert case.requests == []


def test_checking_the_corrected_draft_checks_a_draft_whatever_was_chosen_since(page):
    enter(page)
    check(page)
    press(page, "Accept the correction")
    page.get_by_label("A concept").check()
    press(page, "Check the corrected draft")
    expect(page.locator("#result header")).to_contain_text("Fixed: 1")


def test_a_server_with_only_the_judge_says_so_before_a_review(visit, binaries, fakes, tmp_path):
    with serve(binaries, fakes, tmp_path, TRIBUNAL_MODEL="builtin") as server:
        page = visit(server.url.replace("/mcp", "/check"))
        page.get_by_label("A concept").check()
        page.get_by_label("The concept's name").fill("Tools")
        page.locator("#text").fill("Neighbours lend drills.")
        press(page, "Review")
        expect(page.get_by_role("alert")).to_contain_text("cannot review a concept")


def test_starting_afresh_loses_no_text(page):
    enter(page)
    check(page)
    page.locator("#text").fill(WRONG)
    press(page, "Start afresh")
    expect(page.locator("#result")).to_be_empty()
    page.locator("#text").fill(RIGHT)
    expect(page.locator("#source-list")).to_be_empty()
    for text, more in [(WRONG, " and sources"), (RIGHT, "")]:
        press(page, f"Bring back the earlier text{more}")
        expect(page.locator("#text")).to_have_value(text)
        expect(page.locator("#source-list")).to_contain_text("lamps.txt")


def test_the_corrected_text_has_all_that_was_added(page):
    added = " It was built by local masons over two long summers."
    enter(page, WRONG)
    check(page)
    page.locator("#text").fill(WRONG + added)
    press(page, "Accept the correction")
    assert download(page, "Download the corrected text")[1] == RIGHT + added


def test_a_correction_that_was_made_is_not_made_again_when_its_words_come_back(page):
    enter(page)
    check(page)
    press(page, "Accept the correction")
    press(page, "Check the corrected draft")
    expect(page.locator("#result header")).to_contain_text("Fixed: 1")
    page.locator("#text").fill(DRAFT)
    press(page, "Check again")
    expect(page.locator("mark.wrong")).to_have_text(["7", "9"])
    expect(page.locator(".paper ins")).to_have_count(0)


def test_the_next_file_of_a_series_is_other_work(page):
    add_source(page)
    for name, text in {"Essay 1.txt": WRONG, "Essay 2.txt": lamps("Oakby", 116)}.items():
        choose(page, name, text.encode("utf-16"))
        press(page, "Check")
        expect(page.locator("#result header")).to_contain_text(name)
    expect(page.locator("#result")).not_to_contain_text("Fixed")


def test_a_failed_check_does_not_cost_the_next_one_its_comparison(page, case):
    enter(page)
    check(page)
    press(page, "Accept the correction")
    case.script["judge"] = lambda *_: HttpError(404, "No such model.", "model_not_found")
    press(page, "Check again")
    expect(page.get_by_role("status")).to_contain_text("It ended early")
    expect(page.locator("#result header")).not_to_contain_text("Still open: 0")
    assert "_" not in page.locator(".lead").inner_text()
    case.script["judge"] = by_figures
    check(page, "Check again")
    for words in ["Fixed: 1", "Still open: 1"]:
        expect(page.locator("#result header")).to_contain_text(words)


def test_an_arabic_file_name_is_not_split_from_its_ending(page):
    left_edges = """({ firstChild: text }) => [0, text.data.indexOf("txt"), text.length - 1]
    .map((at) => {
      const range = new Range();
      range.setStart(text, at);
      range.setEnd(text, at + 1);
      return range.getBoundingClientRect().left;
    })"""
    add_source(page)
    choose(page, "مسودة.txt", WRONG.encode())
    check(page)
    for line in ["header .about", ".panel .figures"]:
        name, ending, rest = page.locator(line).evaluate(left_edges)
        assert name < ending < rest


def test_a_veto_in_a_review_that_was_cut_short_outlives_a_reload(page, case):
    page.get_by_label("A concept").check()
    page.get_by_label("The concept's name").fill("Tools")
    page.locator("#text").fill("Neighbours lend drills.")
    check(page, "Review")
    veto = {"veto_triggered": True, "veto_reason": "It tracks children."}
    case.script |= {"Z": lambda _, usual: usual | veto, "CS": lambda *_: HttpError(400)}
    press(page, "Review again")
    expect(page.get_by_role("status")).to_contain_text("ended early")
    page.reload()
    expect(page.locator("#result")).to_contain_text("It tracks children.")
    del case.script["Z"], case.script["CS"]
    case.requests.clear()
    check(page, "Review again")
    assert [request.stage for request in case.requests] == ["CS"]
    expect(page.locator("#result")).to_contain_text("It tracks children.")


def test_references_stop_the_pass_until_the_reader_has_them_looked_up(page, fakes):
    enter(page, f"{RIGHT}\n\n## References\n\n1. Lee, B. (2020). No lamps. doi:10.5555/none.2")
    fakes.indexes.asked.clear()
    check(page)
    expect(page.locator("#result header")).to_contain_text("Did not pass")
    assert fakes.indexes.asked == []
    page.get_by_label("Look up its references").check()
    expect(page.locator("#destination")).to_contain_text("Crossref")
    check(page, "Check again")
    expect(page.locator("table.references")).to_contain_text("Not found")


@pytest.mark.parametrize(
    ("name", "written"),
    [("a.tex", r"<5\% of its"), ("a.md", r"\<5% of its"), ("a.html", "&#60;5% of its")],
)
def test_a_correction_is_saved_as_text_and_never_as_markup(page, case, name, written):
    def judge(request, _usual):
        ids = request.citing("Ashton")
        problem = {"words": "old", "kind": "contradicted", "sentences": ids}
        return judgement("false", [], ids, problems=[problem | {"correction": "<5% of its"}])

    case.script["judge"] = judge
    draft = "Ashton's bridge has old lamps."
    drop(page, "#sources-zone", "lamps.txt", b"Ashton's bridge has <5% of its lamps left.")
    expect(page.locator("#source-list")).to_contain_text("lamps.txt")
    choose(page, name, draft.encode())
    check(page)
    press(page, "Accept the correction")
    assert download(page, "Download the corrected text")[1] == draft.replace("old", written)


def test_a_refusal_for_cost_offers_to_allow_more_and_no_limit_on_claims_is_sent(page):
    sent = []

    def refuse(route):
        sent.append(route.request.post_data_json["params"]["arguments"])
        remedy = "To allow it, give --max-cost 4.5, or max_cost_usd."
        text = f"COST_CAP_EXCEEDED: It takes about $3.60. {remedy}"
        if "max_cost_usd" in sent[-1]:
            text = "BUDGET_EXHAUSTED: Come back tomorrow."
        result = {"isError": True, "content": [{"type": "text", "text": text}]}
        route.fulfill(content_type="application/json", body=json.dumps({"result": result}))

    enter(page)
    page.route("**/mcp", refuse)
    press(page, "Check")
    expect(page.get_by_role("alert")).to_contain_text("about $3.60")
    expect(page.get_by_role("alert")).not_to_contain_text("--max-cost")
    press(page, "Allow up to $4.50 and check")
    expect(page.get_by_role("alert")).to_contain_text("tomorrow")
    expect(page.get_by_label("Most to spend")).to_have_value("4.5")
    assert_accessible(page, "cost")
    assert [own.get("max_cost_usd") for own in sent] == [None, 4.5]
    assert "max_claims" not in sent[0]
