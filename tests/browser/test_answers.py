"""A review on the page: a Word file's facts, an answer to a finding, and its seat's ruling."""

from playwright.sync_api import expect

import word
from fakes import finding
from reader import SOURCE, assert_accessible, check, drop, fetch, press
from terminal import lamps


def test_a_finding_is_answered_and_its_seat_withdraws_it(page, case, tmp_path):
    def withdrawing(request, usual):
        ruling = {"id": "CS-1", "reason": "Passkeys cannot be phished.", "ruling": "withdrawn"}
        ruled = finding("control", "Keep a log.") | {"answers": [ruling]}
        return usual | (ruled if "passkeys" in request.prompt else {})

    case.script["CS"] = withdrawing
    (tmp_path / "pitch.docx").write_bytes(word.docx(word.paragraph(lamps("Ashby", 11))))
    page.get_by_label("A concept").check()
    page.get_by_label("The concept's name").fill("Lamps")
    page.locator("#draft-file").set_input_files(tmp_path / "pitch.docx")
    drop(page, "#sources-zone", "lamps.txt", SOURCE.encode())
    expect(page.locator(".files li")).to_have_count(2)
    check(page, "Review")
    expect(page.locator("#result header")).to_contain_text("Facts contradicted: 1")
    expect(page.locator("#result h2").first).to_have_text("What most decides it")

    while "taken over" not in page.locator(".panel").inner_text():
        press(page, "Next problem")
    press(page, "Answer it")
    page.get_by_label("Your name").fill("Ana")
    page.get_by_label("Your answer").fill("We use passkeys alone.")
    assert_accessible(page, "answering")
    press(page, "Record the answer")
    expect(page.locator("#standing")).to_contain_text("answered: 1 of 2")
    assert b"passkeys alone" in fetch(page, "Download the decisions")[1]
    comments = word.said(fetch(page, "Download the Word file")[1], "comment")
    assert any("Disputed by Ana" in own for own in comments)

    for _ in range(2):
        check(page, "Review again")
        for words in ("taken over", "Disputed by Ana", "CS withdrew it"):
            expect(page.locator("section", has_text="Answered findings")).to_contain_text(words)
    assert [own.stage for own in case.requests if "passkeys" in own.prompt] == ["CS", "CS"]
    assert_accessible(page, "answered")
