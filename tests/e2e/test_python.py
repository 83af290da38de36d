"""The Python API, over `tribunal stdio` and over a hosted server."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import tribunal
import word
from fakes import HttpError
from terminal import TOWNS, lamps

SOURCE = "\n".join(lamps(town, 100 + n) for n, town in enumerate(TOWNS))
RIGHT, WRONG = lamps("Ashby", 100), lamps("Elmby", 7)


@pytest.fixture(autouse=True)
def environment(terminal, monkeypatch):
    for name, value in terminal.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("TRIBUNAL_DATA_DIR", str(terminal.folder / "data"))
    yield
    tribunal._shared._client.cache_clear()


@pytest.fixture(params=["stdio", "embedded", "stack"])
def client(request, counting):
    given = {}
    if request.param == "embedded":
        given = {"endpoint": request.getfixturevalue("embedded").url}
    if request.param == "stack":
        stack = request.getfixturevalue("stack")
        given = {"endpoint": stack.anonymous.url, "access_key": stack.new_key()}
    with tribunal.Client(**given) as client:
        yield client


def servers():
    return [own for own in psutil.Process().children() if "stdio" in own.cmdline()]


def test_each_method_gives_a_typed_result(client, counting, tmp_path):
    claim = client.verify(WRONG, documents=SOURCE)
    assert (claim.verdict.value, claim.verdict, claim.passed) == ("false", "false", False)
    assert not claim and claim.problems[0].correction == "108" and claim["verdict"] == "false"

    (tmp_path / "a.docx").write_bytes(word.docx(word.paragraph(RIGHT), word.paragraph(WRONG)))
    (tmp_path / "lamps.txt").write_text(SOURCE)
    draft = client.verify_document(tmp_path / "a.docx", [tmp_path / "lamps.txt"])
    assert (draft.coverage.checked, draft.counts.false, draft.references) == (2, 1, [])
    counting.requests.clear()
    again = client.verify_document(tmp_path / "a.docx", [tmp_path / "lamps.txt"], since=draft)
    assert again.claims[1].change == "open" and not counting.requests

    audit = client.verify_references("@article{a, title = {Tides of the lakes}}")
    assert [own.id for own in audit.references] == ["a"] and not audit.passed

    review = client.review("Lamps", tmp_path / "a.docx", {"title": "Survey", "text": SOURCE})
    assert review.synthesis.recommendation == "proceed_with_caution"
    assert review.facts.claims[1].problems[0].words == "7"
    with pytest.raises(ValueError, match="Unknown strategy"):
        client.verify(RIGHT, "guessing")
    with pytest.raises(tribunal.Refused) as refused:
        client.verify(RIGHT, documents=SOURCE, max_cost_usd=1e-6)
    assert refused.value.code == "COST_CAP_EXCEEDED"


def test_a_failed_assertion_shows_the_wrong_words_and_the_source(counting):
    tribunal.assert_supported(RIGHT, SOURCE)
    with pytest.raises(AssertionError) as failure:
        tribunal.assert_supported(f"{RIGHT} {WRONG}", [{"title": "Survey", "text": SOURCE}])
    assert str(failure.value).splitlines() == [
        "The text did not pass.",
        "",
        WRONG,
        '  contradicted: "7", should be "108"',
        f'    Survey: "{lamps("Elmby", 108)}"',
    ]
    counting.script["judge"] = lambda *_: HttpError(400)
    with pytest.raises(AssertionError, match="(?s)The check is incomplete.*not checked"):
        tribunal.assert_supported(RIGHT, SOURCE)


@pytest.mark.parametrize("found", [[], "", [" "], iter([]), [{"title": "A", "text": ""}]])
def test_a_retriever_that_found_nothing_neither_searches_nor_passes(found, counting, monkeypatch):
    monkeypatch.setenv("TRIBUNAL_SOURCES", "wikipedia")
    try:
        assert not tribunal.verify_document(counting.claim, found)
    except tribunal.InvalidInput as refused:
        assert "blank" in str(refused)
    assert not counting.requests


def test_what_json_cannot_carry_is_refused():
    for text, options in [("Half an emoji \ud83d", {}), (SOURCE, {"max_cost_usd": float("inf")})]:
        with pytest.raises(tribunal.InvalidInput):
            tribunal.verify_document(text, SOURCE, **options)


def test_calls_and_threads_share_one_process_which_is_replaced_if_it_dies():
    def check(n):
        return tribunal.verify(lamps(TOWNS[n], 7), documents=SOURCE).problems[0].correction

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(check, range(16))) == [str(100 + n) for n in range(16)]
    [server] = servers()
    server.kill()
    # A call that was made as it died is lost, and says so.
    with suppress(tribunal.TribunalError):
        check(0)
    assert check(1) == "101"


def test_verify_takes_the_arguments_of_rvrb_verify(counting):
    for given in ({"model": "gpt-a", "provider": "openai"}, {"judge_provider": "openai/gpt-a"}):
        result = tribunal.verify(claim_text=RIGHT, strategy="research", documents=SOURCE, **given)
        assert (result.passed, result.provider, result.model) == (True, "openai", "gpt-a")
    with pytest.raises(TypeError, match="cannot call a Python object"):
        tribunal.verify(RIGHT, tool_gateway=object())
    with pytest.raises(tribunal.TribunalError, match="nowhere"):
        tribunal.verify(RIGHT, provider="nowhere")


def test_a_files_name_is_not_taken_for_its_text(tmp_path):
    (tmp_path / "lamps.txt").write_text(SOURCE)
    with pytest.raises(ValueError, match="Give Path"):
        tribunal.verify(RIGHT, documents=os.fspath(tmp_path / "lamps.txt"))
    with pytest.raises(FileNotFoundError):
        tribunal.verify(RIGHT, documents=Path("absent.txt"))


def test_no_key_crosses_a_network_in_the_clear():
    with pytest.raises(ValueError, match="plain HTTP"):
        tribunal.Client("http://tribunal.invalid/mcp", access_key="key")
