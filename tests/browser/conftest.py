"""Chromium, a loopback file server, and the sample pages that tribunal-report writes."""

import functools
import http.server
import json
import shutil
import subprocess
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from reader import serve
from terminal import by_figures

HERE = Path(__file__).parent
# Only a guard against a hang on a busy machine.
PATIENCE_MS = 120_000
QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# What the MCP Apps specification has a host enforce on an App that declares no domains.
HOST_POLICY = (
    "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; media-src 'self' data:; connect-src 'none'"
)


@pytest.fixture(scope="session")
def browser():
    names = ["chromium", "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.fail("Chromium is not on PATH. On Debian: apt-get install chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_FLAGS)


@pytest.fixture
def visit(browser):
    """visit(url, **options) opens a page in a new context, with Playwright's context options.

    The test fails if the page logs an error, opens a dialog, or asks another origin than its
    `bucket` for anything.
    """
    contexts, problems = [], []

    def open_page(url, bucket=None, **options):
        context = browser.new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)

        def guard(route):
            if urlsplit(route.request.url)[:2] in (
                urlsplit(own or url)[:2] for own in (url, bucket)
            ):
                route.continue_()
            else:
                problems.append(f"outside request: {route.request.url}")
                route.abort()

        def on_console(message):
            if message.type == "error":
                problems.append(f"console: {message.text}")

        def on_dialog(dialog):
            problems.append(f"dialog: {dialog.message}")
            dialog.dismiss()

        context.route("**/*", guard)
        page = context.new_page()
        page.on("console", on_console)
        page.on("dialog", on_dialog)
        page.on("pageerror", lambda error: problems.append(f"script: {error}"))
        page.goto(url)
        return page

    open_page.problems = problems
    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture(scope="session")
def pages(binaries, tmp_path_factory):
    """The folder of sample pages, with each one's result as JSON, the App and its test host."""
    folder = tmp_path_factory.mktemp("pages")
    subprocess.run([binaries / "examples" / "sample_pages", folder], cwd=HERE, check=True)
    shutil.copy(HERE / "host.html", folder)
    return folder


@pytest.fixture(scope="session")
def result_of(pages):
    return lambda name: json.loads((pages / f"{name}.json").read_text(encoding="utf-8"))


class Files(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        if self.path == "/app.html":
            self.send_header("Content-Security-Policy", HOST_POLICY)
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site(pages):
    """The address at which `pages` is served."""
    handler = functools.partial(Files, directory=pages)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def case(fakes, monkeypatch):
    case = fakes.new_case()
    monkeypatch.setattr(fakes, "case_in", lambda _: case)
    case.script["judge"] = by_figures
    yield case
    case.close()


@pytest.fixture(scope="session")
def scripted(binaries, fakes, tmp_path_factory):
    with serve(binaries, fakes, tmp_path_factory.mktemp("serve")) as server:
        yield server.url.replace("/mcp", "/check")


@pytest.fixture
def page(visit, scripted, case):
    return visit(scripted)
