"""The MCP App, in a sandboxed frame of a test host."""

import json

import pytest
from playwright.sync_api import expect


@pytest.fixture
def reply(pages, result_of):
    """A sample's result, as the server sends it."""

    def of(name):
        result = result_of(name)
        return {
            "content": [{"type": "text", "text": json.dumps(result)}],
            "structuredContent": result,
            "_meta": json.loads((pages / f"{name}.meta").read_text(encoding="utf-8")),
        }

    return of


def refusal(text):
    return {"isError": True, "content": [{"type": "text", "text": text}]}


class Host:
    def __init__(self, page, capabilities, context):
        self.page, self.app = page, page.frame_locator("iframe")
        self.headline, self.status = self.app.locator("h1"), self.app.get_by_role("status")
        self.last_ping = 0
        page.evaluate("([a, b]) => start(a, b)", [capabilities, context])
        self.wait_for("ui/notifications/initialized")

    def send(self, **message):
        self.page.evaluate("(message) => send(JSON.parse(message))", json.dumps(message))

    def ask(self, method):
        """Sends a request, and returns its answer. All earlier messages are handled by then."""
        self.last_ping += 1
        name = f"host-{self.last_ping}"
        self.send(id=name, method=method, params={})
        find = "(id) => received.find((message) => message.id === id)"
        return self.page.wait_for_function(find, arg=name).json_value()

    def show(self, tool_reply):
        self.send(method="ui/notifications/tool-result", params=tool_reply)
        self.ask("ping")

    def received(self, method):
        return [m for m in self.page.evaluate("received") if m.get("method") == method]

    def wait_for(self, method, number=0):
        find = "([method, n]) => received.filter((message) => message.method === method)[n]"
        return self.page.wait_for_function(find, arg=[method, number]).json_value()

    def answer_poll(self, number, **answer):
        self.skip(20)
        call = self.wait_for("tools/call", number)
        self.send(id=call["id"], **answer)
        self.ask("ping")
        return call["params"]

    def skip(self, seconds):
        self.page.clock.fast_forward(seconds * 1000)
        self.ask("ping")


@pytest.fixture
def host_with(visit, site):
    def start(capabilities=("serverTools", "openLinks"), context=None, **options):
        page = visit(f"{site}/host.html", **options)
        page.clock.install()
        return Host(page, {name: {} for name in capabilities}, context or {})

    return start


@pytest.fixture
def host(host_with):
    return host_with()


def test_the_app_introduces_itself_and_answers_the_host(host):
    hello = host.wait_for("ui/initialize")["params"]
    assert hello["protocolVersion"] == "2026-01-26"
    assert (hello["appInfo"]["name"], hello["appCapabilities"]) == ("Tribunal", {})
    expect(host.headline).to_contain_text("Working")
    assert host.ask("ping")["result"] == {}
    assert host.ask("constructor")["error"]["code"] == -32601


def test_the_app_draws_exactly_the_saved_page(host_with, visit, site, pages, reply):
    """Complete, incomplete, vetoed and hostile alike: this keeps the two layouts the same."""
    host = host_with(capabilities=())
    saved = visit(f"{site}/review.html")
    names = sorted(file.stem for file in pages.glob("*.json"))
    assert {"review", "review-vetoed", "claim-incomplete", "hostile-review"} <= set(names)
    for name in names:
        saved.goto(f"{site}/{name}.html")
        # The record is in the file alone.
        saved.evaluate("document.querySelector('.record').remove()")
        host.show(reply(name))
        drawn, wanted = (view.locator("main").inner_html() for view in (host.app, saved))
        assert drawn.split("><") == wanted.split("><"), name
    assert host.app.locator("main").evaluate("() => window.pwned") is None


def test_a_reply_that_has_lost_its_view_is_asked_for_again(host, reply):
    host.show({"content": reply("review-vetoed")["content"]})
    expect(host.headline).to_contain_text("Cannot be shown")
    host.answer_poll(0, result=reply("review-vetoed"))
    expect(host.headline).to_contain_text("Reject")
    expect(host.app.get_by_role("heading", name="Vetoed by seat Z")).to_be_visible()


def test_a_running_result_is_followed_to_its_end(host, reply):
    running = reply("running")
    host.send(method="ui/notifications/tool-input", params={"arguments": {"detail": "full"}})
    host.show(running)
    expect(host.headline).to_contain_text("Still running")
    call = host.answer_poll(0, result=running)
    arguments = {
        "run_id": running["structuredContent"]["run_id"],
        "wait_seconds": 10,
        "detail": "full",
    }
    assert call == {"name": "get_result", "arguments": arguments}
    expect(host.app.locator("main")).to_contain_text("Search: 1 done")
    host.answer_poll(1, result=refusal("STORAGE_UNAVAILABLE: Try again."))
    expect(host.status).to_contain_text("Trying again")
    host.answer_poll(2, result=reply("claim-false"))
    expect(host.headline).to_contain_text("False")
    expect(host.status).to_be_empty()
    host.skip(30)
    assert len(host.received("tools/call")) == 3


def test_a_lost_run_is_said_to_be_lost_and_can_be_picked_up(host, reply):
    host.show(reply("running"))
    host.skip(5)
    host.wait_for("tools/call")
    host.skip(61)
    for number in range(1, 5):
        host.answer_poll(number, error={"code": -32000, "message": "Connection closed"})
    expect(host.status).to_contain_text("lost touch")
    expect(host.status).to_contain_text("Connection closed")
    host.app.get_by_role("button", name="Check again").click()
    host.answer_poll(5, result=reply("review"))
    expect(host.headline).to_contain_text("Proceed with caution")


def test_an_expired_run_stops_looking_as_if_it_runs(host, reply):
    host.show(reply("running"))
    host.answer_poll(0, result=refusal("NOT_FOUND: <b>No such run.</b>"))
    expect(host.headline).to_contain_text("No result")
    expect(host.app.locator(".summary")).to_have_text("NOT_FOUND: <b>No such run.</b>")


@pytest.mark.parametrize("method", ["ui/resource-teardown", "ui/notifications/tool-cancelled"])
def test_the_host_can_stop_the_following(host, reply, method):
    host.show(reply("running"))
    host.skip(5)
    call = host.wait_for("tools/call")
    host.send(method=method, params={}, **({"id": "end"} if "teardown" in method else {}))
    host.send(id=call["id"], result=reply("running"))
    host.ask("ping")
    host.skip(30)
    assert len(host.received("tools/call")) == 1
    expect(host.headline).to_contain_text("Cancelled" if "cancelled" in method else "Still running")


def test_a_host_that_relays_no_calls_gets_none(host_with, reply):
    host = host_with(capabilities=())
    host.show(reply("running"))
    host.skip(30)
    expect(host.status).to_contain_text("Ask the assistant")
    assert host.received("tools/call") == []


def test_an_unreadable_reply_replaces_the_card(host, reply):
    view = reply("claim-true")["_meta"]["tribunal/view"]
    changes = [{"format": 0}, {"blocks": [{"block": "section", "content": {"of": "films"}}]}]
    unknown = [{"_meta": {"tribunal/view": view | change}} for change in changes]
    for broken in ({}, {"content": [{"type": "text", "text": "{"}]}, *unknown):
        host.show(reply("claim-true"))
        host.show(broken)
        expect(host.headline).to_contain_text("Cannot be shown")


def test_the_card_decides_nothing(host, reply):
    host.show(reply("claim-true") | {"_meta": reply("claim-false")["_meta"]})
    expect(host.headline).to_contain_text("False")


def test_only_the_host_is_listened_to(host, reply):
    message = {"method": "ui/notifications/tool-result", "params": reply("claim-true")}
    post = "(_, message) => postMessage({ jsonrpc: '2.0', ...message }, '*')"
    host.app.locator("main").evaluate(post, message)
    host.ask("ping")
    expect(host.headline).to_contain_text("Working")


def test_links_open_through_the_host(host, reply):
    address = "https://history.example.org/harwick-bridge"
    host.show(reply("claim-true"))
    host.app.get_by_role("link").first.click()
    request = host.wait_for("ui/open-link")
    assert request["params"] == {"url": address}
    host.send(id=request["id"], result={"isError": True})
    expect(host.status).to_contain_text(address)


def test_the_card_takes_the_hosts_theme_and_asks_for_its_height(host_with, reply):
    host = host_with(context={"theme": "dark"}, color_scheme="light")
    host.show(reply("review"))
    body = host.app.locator("body")
    expect(body).to_have_css("background-color", "rgb(20, 21, 24)")
    host.send(method="ui/notifications/host-context-changed", params={"theme": "light"})
    expect(body).to_have_css("background-color", "rgb(248, 247, 244)")
    host.page.wait_for_function("document.querySelector('iframe').clientHeight > 1000")
    host.show(refusal("NOT_FOUND: No such run."))
    host.page.wait_for_function("document.querySelector('iframe').clientHeight < 400")
