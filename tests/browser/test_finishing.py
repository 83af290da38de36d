"""From a dropped Word file to a cleared one, and the rest of what finishing a draft takes."""

import hashlib
import random
import urllib.request

from playwright.sync_api import expect

import word
from deployments import DeployedStack
from devtools.emulator import Emulator
from devtools.shell import free_port
from reader import (
    CORRECTED,
    DRAFT,
    MODEL_KEY,
    SOURCE,
    assert_accessible,
    check,
    dismiss,
    download,
    drop,
    enter,
    fetch,
    press,
    serve,
)
from terminal import TOWNS, lamps

PHONE = {"viewport": {"width": 320, "height": 700}}
TABLE = "Town,Lamps\nAshham,103\nElmton,109\n"


def memo(megabytes):
    """An error in the text, in a footnote and in a table, and a photograph."""
    return word.docx(
        word.paragraph(lamps("Ashby", 11), word.note_mark(2)),
        word.paragraph(lamps("Ashley", 102)),
        word.table(["Town", "Lamps"], ["Ashham", "14"], ["Elmton", "109"]),
        footnotes=[lamps("Ashton", 12)],
        padding=random.Random(1).randbytes(megabytes << 20),
    )


def sign_off(page, draft, tmp_path):
    (tmp_path / "memo.docx").write_bytes(draft)
    page.locator("#draft-file").set_input_files(tmp_path / "memo.docx")
    drop(page, "#sources-zone", "lamps.txt", SOURCE.encode())
    drop(page, "#sources-zone", "lamps.csv", TABLE.encode())
    expect(page.locator(".files li")).to_have_count(3)
    check(page)
    expect(page.locator("mark.wrong")).to_contain_text(["11", "12", "14"])
    expect(page.locator(".paper td mark.wrong")).to_contain_text("14")
    record = word.parts_of(fetch(page, "Download the record")[1])["xl/sharedStrings.xml"]
    assert hashlib.sha256(draft).hexdigest().encode() in record
    for wrong in "11", "12":
        page.locator("mark.wrong").filter(has_text=wrong).click()
        press(page, "Accept the correction")
    assert_accessible(page, "accepted")
    press(page, "Check the corrected draft")
    for words in "Fixed: 2", "Still open: 1":
        expect(page.locator("#result header")).to_contain_text(words)
    expect(page.locator("mark.wrong")).to_contain_text(["14"])

    for _ in range(page.locator(".paper [role=button]").count()):
        while page.get_by_role("button", name="Dismiss", exact=True).count() > 1:
            page.get_by_role("button", name="Dismiss", exact=True).first.click()
            page.get_by_label("Your name").fill("Ana")
            press(page, "Dismiss it")
        expect(page.locator("#standing")).to_contain_text("Not cleared")
        dismiss(page, "Counted anew")
        if not page.get_by_role("button", name="Next problem").count():
            break
        press(page, "Next problem")
    expect(page.locator("#standing")).to_contain_text("Cleared: a person dismissed")
    assert_accessible(page, "cleared")
    name, checked = fetch(page, "Download the Word file")
    assert name == "memo-checked.docx" and word.said(checked, "ins") == ["101", "100"]
    assert any("Dismissed by Ana" in own for own in word.said(checked, "comment"))
    photograph = "word/media/photograph.jpeg"
    assert word.parts_of(checked)[photograph] == word.parts_of(draft)[photograph]
    assert "Cleared, with" in download(page, "Download the report")[1]


def test_a_word_file_is_cleared_with_the_built_in_judge(visit, binaries, fakes, tmp_path):
    with serve(binaries, fakes, tmp_path, TRIBUNAL_MODEL="builtin") as server:
        sign_off(visit(server.url.replace("/mcp", "/check"), **PHONE), memo(30), tmp_path)


def test_it_is_on_the_stack_too_and_no_upload_stays(visit, binaries, fakes, case, tmp_path):
    emulator = Emulator(free_port(), tmp_path)
    with emulator.start() as server:
        stack = DeployedStack(emulator, server.process.pid, binaries, fakes)
        page = visit(stack.anonymous.url.replace("/mcp", "/check"), bucket=emulator.endpoint)
        page.get_by_label("Your provider").select_option("openai")
        page.get_by_label("Your model key").fill(MODEL_KEY)
        puts = []
        page.on("request", lambda own: own.method == "PUT" and puts.append(own))
        sign_off(page, memo(24), tmp_path)
        assert puts and all("content-length" in own.url for own in puts)
        assert MODEL_KEY not in str([own.headers for own in puts])
        with urllib.request.urlopen(puts[0].url.split("?")[0].rsplit("/", 1)[0]) as listing:
            assert b"<Key>" not in (listed := listing.read()) and b"ListBucketResult" in listed


def test_a_large_file_and_its_result_outlive_a_reload_but_not_the_tab(page, tmp_path):
    (tmp_path / "memo.docx").write_bytes(memo(8))
    enter(page, "")
    page.locator("#draft-file").set_input_files(tmp_path / "memo.docx")
    expect(page.locator("#draft-list")).to_contain_text("memo.docx")
    check(page)
    page.reload()
    assert len(fetch(page, "Download the Word file")[1]) > 8 << 20
    read = """async () => {
      const done = (request) => new Promise((ok) => (request.onsuccess = () => ok(request.result)));
      const database = await done(indexedDB.open("tribunal"));
      const all = await done(database.transaction("kept").objectStore("kept").getAll());
      return all.map(({ data }) => new TextDecoder().decode(data.slice(0, 9999)));
    }"""
    stored = page.evaluate(read)
    assert len(stored) == 2 and not any("Ashby" in own for own in stored)


def test_a_pasted_source_is_shown_for_a_sentence_that_passed(page):
    page.locator("#text").fill(DRAFT)
    page.get_by_text("Paste a source").click()
    page.get_by_label("The source's text").fill(SOURCE)
    press(page, "Add this source")
    expect(page.locator("#source-list")).to_contain_text("Pasted source")
    check(page)
    page.locator(".paper mark.sound").click()
    expect(page.locator(".panel blockquote")).to_have_text(lamps("Ashby", 100))
    press(page, "Back to the draft")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".panel")).to_contain_text("Problem 1 of 2")
    page.emulate_media(media="print")
    for town, count in ("Ashton", 101), ("Ashley", 102):
        expect(page.locator("blockquote:visible", has_text=lamps(town, count))).to_have_count(1)


def test_markup_is_not_shown_and_another_encoding_is_marked_and_corrected(page):
    draft = "<p>Café: Ashton's <b>bridge</b> has 7 lamps.</p>"
    enter(page, "")
    drop(page, "#draft-zone", "a.html", draft.encode("cp1252"))
    expect(page.locator("#draft-list")).to_contain_text("a.html")
    check(page)
    expect(page.locator(".paper .text")).to_have_text("Café: Ashton's bridge has 7 lamps.")
    press(page, "Accept the correction")
    assert download(page, CORRECTED)[1] == "\ufeff" + draft.replace("7", "101")


def test_two_thousand_sentences_are_estimated_first_and_drawn_once(page, case):
    def sentence(n):
        room = "".join(chr(97 + int(digit)) for digit in str(n))
        return f"In room {room}, {TOWNS[n % 40]} shows {7 if n % 50 == 49 else 100 + n % 40} lamps."

    enter(page, "\n\n".join(" ".join(map(sentence, range(n, n + 5))) for n in range(0, 2000, 5)))
    press(page, "Check")
    expect(page.locator("#estimate")).to_contain_text("2,000 sentences")
    assert case.requests == []
    check(page, "Go ahead")
    page.evaluate("""() => {
      window.changes = 0;
      const options = { subtree: true, childList: true, attributes: true };
      const observer = new MutationObserver((all) => (changes += all.length));
      observer.observe(document.querySelector(".paper"), options);
    }""")
    press(page, "Next problem")
    press(page, "Accept the correction")
    assert 0 < page.evaluate("changes") < 12
    page.reload()
    expect(page.locator("#standing")).to_contain_text("39 to decide; 1 accepted")
