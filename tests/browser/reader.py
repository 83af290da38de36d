"""What a reader does on the page for checking a draft."""

import base64
import os
from pathlib import Path

from playwright.sync_api import expect

from deployments import serving
from devtools.shell import ROOT, TOOLS
from terminal import TOWNS, lamps

FILES = ROOT / "tests" / "files"
AXE = TOOLS / "clients/node_modules/axe-core/axe.min.js"
SOURCE = "\n".join(lamps(town, 100 + n) for n, town in enumerate(TOWNS))
DRAFT = "🌉 Ashby's bridge has 100 lamps. Ashton's has 7.\n\nAshley's bridge has 9 lamps."
MODEL_KEY = "sk-proj-reader51c0ffee77"
CORRECTED = "Download the corrected text"
DROP = """(zone, files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, data] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
  }
  zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def excuse_status(visit, status):
    """A browser logs every refused request as an error."""
    visit.problems[:] = [line for line in visit.problems if f"status of {status}" not in line]


def serve(binaries, fakes, folder, **settings):
    return serving([binaries / "tribunal", "serve", "--listen"], fakes, folder, **settings)


def drop(page, zone, name, data):
    page.locator(zone).evaluate(DROP, [[name, base64.b64encode(data).decode()]])


def enter(page, draft=DRAFT):
    page.get_by_label("Draft", exact=True).fill(draft)
    drop(page, "#sources-zone", "lamps.txt", SOURCE.encode())
    expect(page.locator("#source-list")).to_contain_text("lamps.txt")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def check(page, name="Check"):
    press(page, name)
    expect(page.get_by_role("status")).to_have_text("Done.")


def fetch(page, name):
    with page.expect_download() as waiting:
        press(page, name)
    return waiting.value.suggested_filename, Path(waiting.value.path()).read_bytes()


def download(page, name):
    saved_as, content = fetch(page, name)
    return saved_as, content.decode()


def dismiss(page, note):
    press(page, "Dismiss")
    page.get_by_label("Your name").fill("Ana")
    page.get_by_label("Why").fill(note)
    press(page, "Dismiss it")


def assert_accessible(page, state):
    """With SCREENSHOTS set to a folder, it also leaves a picture there."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{state}.png", full_page=True)
    page.evaluate(AXE.read_text())
    violations = page.evaluate("axe.run().then((found) => found.violations)")
    found = [(own["id"], own["nodes"][0]["html"][:200]) for own in violations]
    assert not found, f"{state}: {found}"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), state
