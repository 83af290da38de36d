"""The pages that a running server shows to people."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

CLIENTS = ["Claude Code", "Claude Desktop", "Cursor", "VS Code", "Codex", "Continue"]
HOSTILE = "<img src=https://outside.invalid/x onerror=alert(1)>"


@pytest.fixture(scope="module")
def server(binaries, tmp_path_factory):
    settings = {
        "TRIBUNAL_SOURCES": "none",
        "TRIBUNAL_LOCAL_URL": "http://127.0.0.1:9/v1",
        "TRIBUNAL_DATA_DIR": str(tmp_path_factory.mktemp("data")),
        "TRIBUNAL_LOG": "off",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
    }
    command = [binaries / "tribunal", "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, env=settings, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://[\d.:]+", process.stderr.readline())[0]
        finally:
            process.terminate()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_setup_names_every_client_and_fits_a_phone(visit, server, scheme):
    page = visit(f"{server}/setup", color_scheme=scheme, viewport={"width": 340, "height": 700})
    for words in [*CLIENTS, f"{server}/mcp"]:
        expect(page.locator("body")).to_contain_text(words)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("name", ["terms", "privacy"])
def test_setup_leads_to_the_terms_and_the_privacy_page(visit, server, name):
    page = visit(f"{server}/setup")
    page.get_by_role("link", name=name).first.click()
    expect(page.locator("h1")).to_contain_text(name, ignore_case=True)


def test_nothing_in_a_request_reaches_the_page(visit, server):
    headers = {"X-Forwarded-Host": HOSTILE, "X-Forwarded-Proto": HOSTILE}
    page = visit(f"{server}/setup?client={HOSTILE}", extra_http_headers=headers)
    expect(page.locator("body")).to_contain_text(f"{server}/mcp")
    assert "outside.invalid" not in page.content()
