"""The page for checking a draft, against `tribunal serve` and against the local stack."""

import pytest
from playwright.sync_api import expect

import word
from caller import eventually
from deployments import DeployedStack
from devtools.emulator import Emulator
from devtools.shell import free_port
from fakes import HttpError, judgement
from reader import (
    CORRECTED,
    DRAFT,
    FILES,
    MODEL_KEY,
    SOURCE,
    assert_accessible,
    check,
    dismiss,
    download,
    drop,
    enter,
    excuse_status,
    fetch,
    press,
    serve,
)
from terminal import TOWNS, by_figures, lamps

HOSTILE = "<img src=x onerror=alert(1)></script><b id=hostile>"
FOCUSED = """() => {
  const { ariaLabel, labels, textContent } = document.activeElement;
  return ariaLabel ?? labels?.[0]?.textContent ?? textContent;
}"""


def from_files_to_report(page, visit, tmp_path, changes):
    drop(page, "#draft-zone", "draft.docx", (FILES / "draft.docx").read_bytes())
    drop(page, "#sources-zone", "footbridge.pdf", (FILES / "footbridge.pdf").read_bytes())
    expect(page.locator(".files li")).to_have_count(2)
    check(page)
    page.locator(".paper").get_by_role("button", name="4.1 million").click()
    for words in ["1.4 million", "footbridge.pdf, p. 1", "replaced all"]:
        expect(page.locator(".panel")).to_contain_text(words)
    assert_accessible(page, "word")
    name, report = download(page, "Download the report")
    assert name == "draft-report.html" and "<script" not in report

    press(page, "Accept the correction")
    assert word.said(fetch(page, "Download the Word file")[1], "ins") == changes
    press(page, "Check the corrected draft")
    expect(page.locator("#result header")).to_contain_text("Fixed: 1")

    (tmp_path / name).write_text(report)
    saved = visit((tmp_path / name).as_uri())
    expect(saved.locator("mark.wrong").filter(has_text="4.1")).to_be_visible()
    expect(saved.locator("header")).to_contain_text("draft.docx")
    assert_accessible(saved, "saved")


def test_a_word_draft_and_a_pdf_become_a_report_with_the_built_in_judge(
    visit, binaries, fakes, tmp_path
):
    with serve(binaries, fakes, tmp_path, TRIBUNAL_MODEL="builtin") as server:
        page = visit(server.url.replace("/mcp", "/check"))
        expect(page.locator("#destination")).to_contain_text("No model provider sees them")
        from_files_to_report(page, visit, tmp_path, ["oak", "1.4"])


def test_they_do_on_the_stack_too_with_the_readers_own_key(visit, binaries, fakes, case, tmp_path):
    def judge(request, _usual):
        ids = request.citing("1.4 million")
        if "4.1" not in request.claim:
            return judgement("true", ids)
        problem = {"words": "4.1 million", "kind": "contradicted", "sentences": ids}
        return judgement("false", [], ids, problems=[problem | {"correction": "1.4 million"}])

    case.script["judge"] = judge
    emulator = Emulator(free_port(), tmp_path)
    with emulator.start() as server:
        stack = DeployedStack(emulator, server.process.pid, binaries, fakes)
        page = visit(stack.anonymous.url.replace("/mcp", "/check"))
        enter(page)
        press(page, "Check")
        expect(page.get_by_role("alert")).to_contain_text("a model key of your own")
        excuse_status(visit, 401)
        press(page, "Remove lamps.txt")
        page.get_by_label("Your provider").select_option("openai")
        page.get_by_label("Your model key").fill(MODEL_KEY)
        expect(page.locator("#destination")).to_contain_text("to openai, on your key")
        sent = []
        page.on("request", lambda request: sent.append(f"{request.url} {request.post_data}"))
        from_files_to_report(page, visit, tmp_path, ["1.4"])
    assert {request.key for request in case.requests} == {MODEL_KEY}
    stored = page.evaluate(
        "JSON.stringify([{...sessionStorage}, {...localStorage}, document.cookie])"
    )
    assert sent and MODEL_KEY not in "".join(sent) + stored


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [320, 1280])
def test_a_whole_round_works_by_keyboard_alone(visit, scripted, case, scheme, width):
    page = visit(scripted, color_scheme=scheme, viewport={"width": width, "height": 800})

    # Listening only from the key press on would race with it.
    page.on("filechooser", lambda _: None)

    def tab_to(name):
        for _ in range(60):
            page.keyboard.press("Tab")
            if name == page.evaluate(FOCUSED):
                return
        raise AssertionError(f"the tab key never reached {name}")

    assert_accessible(page, f"empty-{scheme}-{width}")
    tab_to("Draft")
    page.keyboard.insert_text(DRAFT)
    tab_to("Add sources")
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Enter")
    chooser.value.set_files(
        {"name": "lamps.txt", "mimeType": "text/plain", "buffer": SOURCE.encode()}
    )
    expect(page.locator("#source-list")).to_contain_text("lamps.txt")
    tab_to("Check")
    page.keyboard.press("Enter")
    expect(page.locator("#result")).to_be_focused()
    tab_to("9 (False)")
    page.keyboard.press("Space")
    expect(page.locator(".panel .context").first).to_have_text(lamps("Ashton", 101))
    tab_to("Accept the correction")
    page.keyboard.press("Enter")
    expect(page.locator(".paper ins")).to_have_text("102")
    page.keyboard.press("p")
    page.keyboard.press("d")
    page.keyboard.insert_text("Ana")
    assert_accessible(page, f"result-{scheme}-{width}")
    page.keyboard.press("Enter")
    tab_to("Check again")
    page.keyboard.press("Enter")
    for words in ["Fixed: 1", "Still open: 1"]:
        expect(page.locator("#result header")).to_contain_text(words)
    expect(page.locator("#text")).to_have_value(DRAFT.replace("9", "102"))
    expect(page.locator("#standing")).to_have_text("Cleared: a person dismissed the one finding.")
    expect(page.locator("#result header")).to_be_in_viewport()
    assert_accessible(page, f"again-{scheme}-{width}")


def test_a_correction_keeps_what_was_typed_since_and_can_be_undone(page, visit):
    enter(page)
    check(page)
    page.locator("#text").fill("Preface. " + DRAFT)
    press(page, "Accept the correction")
    assert download(page, CORRECTED)[1] == "Preface. " + DRAFT.replace("7", "101")
    press(page, "Undo the correction")
    assert download(page, CORRECTED)[1] == "Preface. " + DRAFT
    page.locator("#text").fill(edited := DRAFT.replace("Ashton's has", "Ashton's shows"))
    page.get_by_role("button", name="Accept the correction").dblclick()
    press(page, "Check the corrected draft")
    expect(page.get_by_role("alert")).to_contain_text("edited a sentence")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator("#text")).to_have_value(edited)
    excuse_status(visit, 400)


def test_a_reload_picks_the_run_up_and_cancelling_keeps_what_was_finished(page, case):
    gate = case.hold("judge")
    case.script["judge"] = lambda r, usual: by_figures(
        r, gate(r, usual) if "Ashley" in r.claim else usual
    )
    # The last sentence falls to a second sitting.
    draft = "Ashby's bridge has 100 lamps. " * 23 + DRAFT
    enter(page, draft)
    press(page, "Check")
    expect(page.get_by_role("status")).to_contain_text("Judge: 25 done")
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("Judge: 25 done")
    expect(page.locator("#text")).to_have_value(draft)
    assert_accessible(page, "running")
    press(page, "Cancel")
    expect(page.locator(".lead")).to_contain_text("cancelled")
    expect(page.locator("mark.wrong")).to_have_text("7")
    assert_accessible(page, "cancelled")

    case.requests.clear()
    press(page, "Check again")
    expect(page.get_by_role("status")).to_contain_text("Search: 1 done")
    page.reload()
    eventually(lambda: case.requests, "the last claim to be asked about")
    gate.open()
    expect(page.locator("mark.wrong")).to_have_text(["7", "9"])
    assert [request.claim for request in case.requests] == ["Ashley's bridge has 9 lamps."]


def test_each_refusal_is_put_in_plain_words_and_the_draft_stays(page, visit, case, tmp_path):
    def refused(words):
        expect(page.get_by_role("alert")).to_contain_text(words)
        expect(page.locator("#text")).to_have_value(DRAFT)

    page.locator("#text").fill(DRAFT)
    press(page, "Check")
    refused("nothing to check it against")
    with (tmp_path / "huge.pdf").open("wb") as huge:
        huge.truncate(128 * 2**20 + 1)
    page.locator("#draft-file").set_input_files(tmp_path / "huge.pdf")
    refused("huge.pdf is too large: it has 128.1 MB, and this server takes 128 MB")
    drop(page, "#sources-zone", "locked.pdf", (FILES / "locked.pdf").read_bytes())
    expect(page.locator("#source-list")).to_contain_text("locked.pdf")
    press(page, "Check")
    refused("password")
    press(page, "Remove locked.pdf")
    enter(page)
    page.get_by_text("Keys", exact=True).click()
    page.get_by_label("Access key").fill("trb_wrong")
    press(page, "Check")
    refused("give a valid access key")
    excuse_status(visit, 401)
    assert_accessible(page, "refused")

    expect(page.get_by_role("alert")).not_to_contain_text("model key")
    page.get_by_label("Access key").fill("")
    page.get_by_label("Model (optional)").fill("a-model")
    press(page, "Check")
    refused("needs your own key")
    page.get_by_label("Model (optional)").fill("")
    page.get_by_label("Your provider").select_option("openai")
    page.get_by_label("Your model key").fill(MODEL_KEY)
    case.script["judge"] = lambda *_: HttpError(401, "Incorrect API key.", "invalid_api_key")
    press(page, "Check")
    expect(page.locator(".lead")).to_contain_text("key")
    expect(page.locator("#text")).to_have_value(DRAFT)
    assert_accessible(page, "bad-key")


def test_markup_in_every_field_stays_text(page, case, visit, tmp_path):
    def judge(request, _usual):
        ids = request.citing("hostile")
        problem = {"words": request.claim, "kind": "contradicted", "sentences": ids}
        reply = judgement("false", [], ids, problems=[problem | {"correction": HOSTILE}])
        return reply | {"summary": HOSTILE}

    case.script["judge"] = judge
    case.script["CS"] = lambda _, usual: usual | {"recommendation": HOSTILE}
    drop(page, "#draft-zone", f"{HOSTILE}.txt", f"It says {HOSTILE} twice.".encode())
    drop(page, "#sources-zone", f"a{HOSTILE}.txt", f"Some say {HOSTILE} only once a day.".encode())
    expect(page.locator(".files li")).to_have_count(2)
    check(page)
    press(page, "Accept the correction")
    press(page, "Undo the correction")
    dismiss(page, HOSTILE)
    reports = [download(page, "Download the report")[1]]
    page.get_by_label("A concept").check()
    page.get_by_label("The concept's name").fill(HOSTILE)
    press(page, "Review")
    expect(page.locator("#result .subject")).to_have_text(HOSTILE)
    reports.append(download(page, "Download the report")[1])
    page.reload()
    shown = [page]
    for number, report in enumerate(reports):
        (tmp_path / f"{number}.html").write_text(report)
        shown.append(visit((tmp_path / f"{number}.html").as_uri()))
    for own in shown:
        expect(own.locator("main")).to_contain_text(HOSTILE)
        assert own.locator("img, #hostile").count() == 0


def test_a_claim_references_and_a_review_run_from_the_same_page(page):
    enter(page, "Ashby's bridge has 3 lamps.")
    page.get_by_label("One claim").check()
    check(page)
    expect(page.locator("#result .correction")).to_contain_text("100")
    assert_accessible(page, "claim")
    page.get_by_label("A concept").check()
    page.get_by_label("The concept's name").fill("Tool library")
    press(page, "Review")
    expect(page.locator(".seat")).to_have_count(3)
    assert_accessible(page, "review")
    page.get_by_role("radio", name="References").check()
    page.locator("#text").fill("Lee, B. (2020). Tides of no lake. Lake Studies. doi:10.5555/none.1")
    expect(page.locator("#destination")).to_contain_text("public indexes")
    press(page, "Check")
    expect(page.locator("table.references")).to_contain_text("Not found")
    assert_accessible(page, "references")


def test_a_hundred_claims_lead_with_their_problems(page):
    def sentence(n):
        count = 7 if n % 25 == 24 else 100 + n % 40
        return f"In room {'abc'[n // 40]}, {TOWNS[n % 40]} shows {count} lamps."

    enter(page, "\n\n".join(" ".join(map(sentence, range(n, n + 5))) for n in range(0, 100, 5)))
    check(page)
    expect(page.locator(".jumps a")).to_have_count(4)
    expect(page.locator(".claim:visible")).to_have_count(1)
    page.locator(".jumps a").last.click()
    expect(page.locator(".panel")).to_contain_text("Problem 4 of 4")
    expect(page.locator('.paper [aria-current="true"]')).to_be_in_viewport()
    assert_accessible(page, "hundred")


@pytest.mark.parametrize("name", ["setup/", "health", "terms", "privacy", "no/such"])
def test_the_other_pages_are_pages_and_fit_a_phone(visit, scripted, name):
    page = visit(scripted.replace("check", name), viewport={"width": 320, "height": 700})
    assert_accessible(page, name.replace("/", ""))
    expect(page.get_by_role("link", name="Set-up", exact=True)).to_have_js_property(
        "pathname", "/setup"
    )
    excuse_status(visit, 404)


def test_setup_has_a_button_that_copies(visit, scripted):
    page = visit(
        scripted.replace("check", "setup"), permissions=["clipboard-read", "clipboard-write"]
    )
    expect(page.locator("main")).to_contain_text("tribunal keys create")
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == scripted.replace("check", "mcp")


@pytest.mark.parametrize("name", ["document", "review", "references", "claim-false"])
def test_a_saved_report_is_accessible(visit, site, name):
    assert_accessible(visit(f"{site}/{name}.html"), f"report-{name}")
