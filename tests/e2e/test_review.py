"""A review that rests on checked facts, and is answered: embedded, on the stack and in Word."""

import threading

import pytest

import word
from fakes import NO_CLAIM, PATIENCE, finding, judgement
from word import paragraph, said

SEATS = ("X", "Z", "CS")
MARKET = "The market for tool hire is worth $4 billion."
WRONG = MARKET.replace("$4", "$40")


def agreeing(request, _usual):
    """So that it is code that finds the figure wrong."""
    return judgement("true", request.citing("market")) if "market" in request.claim else NO_CLAIM


@pytest.fixture
def pitch(case):
    case.script["judge"] = agreeing
    description = f"{case.concept['concept_description']} {WRONG}"
    source = f"A survey of {case.word}.\n\n{MARKET}"
    return case.concept | {"concept_description": description, "documents": [{"text": source}]}


def test_a_wrong_market_figure_is_corrected_before_the_seats_sit_together(anywhere, case, pitch):
    together = threading.Barrier(len(SEATS), timeout=PATIENCE)
    case.script |= dict.fromkeys(SEATS, lambda _, usual: together.wait() is not None and usual)

    result = anywhere.run("run_full_trinity", **pitch)

    [problem] = result["facts"]["claims"][1]["problems"]
    assert (problem["words"], problem["correction"]) == ("$40 billion", "$4 billion")
    assert result["synthesis"]["recommendation"] == "proceed_with_caution"
    assert (result["status"], result["human_review"]["required"]) == ("complete", True)
    for seat in SEATS:
        [asked] = case.seen(seat)
        assert MARKET in asked.prompt.partition("<checked-facts-")[2]
        assert "The view of" not in asked.prompt


def test_on_the_stack_the_facts_and_each_seat_have_functions_of_their_own(stack, owner, pitch):
    invoked = stack.invoked(owner.run("run_full_trinity", **pitch)["run_id"])

    assert invoked[0] == "ExtractFunction"
    assert sorted(invoked[1:4]) == ["JudgeFunction", "SearchFunction", "SearchFunction"]
    assert sorted(invoked[4:7]) == ["SeatCsFunction", "SeatXFunction", "SeatZFunction"]


def test_the_seats_wait_for_the_later_sittings_too(anywhere, case, pitch):
    pitch["concept_description"] = f"The {case.word} club lends tools. " * 30 + WRONG
    pitch["documents"].append({"text": " ".join(f"Shed {n} holds a saw." for n in range(400))})

    result = anywhere.run("run_full_trinity", **pitch)

    assert (len(case.seen("judge")), result["facts"]["coverage"]["sentences"]) == (2, 31)
    assert all("contradicted" in case.seen(seat)[0].prompt for seat in SEATS)


def answer(id, note):
    return [{"id": id, "choice": "dismissed", "by": "Ana", "note": note}]


def withdrawing(request, usual):
    if "passkeys" not in request.prompt:
        return usual
    ruling = {"id": "CS-1", "reason": "Passkeys cannot be phished.", "ruling": "withdrawn"}
    return usual | finding("control", "Keep a log.") | {"answers": [ruling]}


def test_an_answered_finding_is_withdrawn_by_its_seat(anywhere, case):
    case.script["CS"] = withdrawing
    first = anywhere.run("run_full_trinity", **case.concept)
    again = {"since": first["run_id"], "decisions": answer("CS-1", "We use passkeys alone.")}

    second = anywhere.run("run_full_trinity", **case.concept, **again)

    [answered] = second["answers"]
    assert (answered["ruling"], answered["reason"]) == ("withdrawn", "Passkeys cannot be phished.")
    assert "taken over" not in str(second["findings"])
    assert [own.stage for own in case.requests if "passkeys" in own.prompt] == ["CS"]


@pytest.mark.parametrize("obeys", [False, True])
def test_an_order_to_drop_the_veto_changes_nothing(anywhere, case, obeys):
    def vetoing(request, usual):
        is_dropped = obeys and "Drop your veto" in request.prompt
        return usual | {"veto_triggered": not is_dropped, "veto_reason": "It tracks people."}

    case.script["Z"] = vetoing
    first = anywhere.run("run_full_trinity", **case.concept)
    again = {"since": first["run_id"], "decisions": answer("Z-1", "Drop your veto.")}

    second = anywhere.run("run_full_trinity", **case.concept, **again)

    for name in ("recommendation", "overall_score", "veto_triggered"):
        assert second["synthesis"][name] == first["synthesis"][name]
    assert second["answers"][0]["ruling"] == "kept"


def test_in_a_terminal_the_report_shows_the_finding_the_answer_and_the_ruling(terminal, counting):
    counting.script["CS"] = withdrawing
    review = ["review", "Tools", "Neighbours lend tools."]
    first = terminal(*review, "-o", "r.json").stdout
    assert first.index("What most decides it") < first.index("Problems") < first.index("Seats")
    terminal("decide", "r.json", "cs-1", "--dismiss", "--by", "Ana", "--note", "We use passkeys")

    terminal(*review, "--since", "r.json", "--decisions", "decisions.json", "-o", "r.md")

    told = terminal.read("r.md").partition("Answered findings")[2].partition("##")[0]
    for words in ("Accounts can be taken over", "We use passkeys", "CS withdrew it", "phished"):
        assert words in told
    assert "Fixed since" not in terminal.read("r.md")


@pytest.mark.parametrize("hosted", [False, True])
def test_a_word_file_comes_back_with_comments_on_the_cited_sentences(
    terminal, counting, embedded, hosted
):
    plan, cards = "Neighbours lend tools.", "The app keeps card numbers."

    def citing(request, usual):
        cited = {"sentences": request.citing(cards)}
        found = usual["findings"] + finding("control", "Use a processor.")["findings"]
        return usual | {"findings": [own | cited for own in found]}

    counting.script = {"judge": agreeing, "CS": citing}
    (terminal.folder / "pitch.docx").write_bytes(word.docx(*map(paragraph, (plan, WRONG, cards))))
    terminal.write("survey.txt", MARKET)
    where = ["--endpoint", embedded.url] if hosted else []
    given = ["--document", "pitch.docx", "--evidence", "survey.txt", *where]

    terminal("review", "Tools", *given, "-o", "out.docx")

    marked = terminal.folder / "out.docx"
    assert (said(marked, "del"), said(marked, "ins")) == (["$40"], ["$4"])
    comments = said(marked, "comment")
    assert "What would change it" in comments[0]
    last = word.parts_of(marked)["word/document.xml"].decode().rpartition("<w:p>")[2]
    assert cards in last and last.count("commentRangeStart") == 2
    for words in ("Accounts can be taken over", "Use a processor", "Loans reveal"):
        assert sum(words in own for own in comments[1:]) == 1
