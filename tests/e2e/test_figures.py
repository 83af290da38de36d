"""A memo's figures are tied to its workbook and to each other, whatever the judge says."""

import json

from drafts import workbook
from fakes import judgement
from test_files import word_file

ROWS = [
    ["(in millions)"],
    ["", "2024", "2023"],
    ["Service revenue", "$4,033", "$3,771"],
    ["Processing revenue", "$4,259", "$3,819"],
    ["Net income", "$4,663", "$4,257"],
]
MEMO = {
    "Net income was $4,663 million in 2024.": None,
    "Processing revenue rose 11.5% in 2024.": None,
    "Net income was $4,257 in 2023.": "$4,257 million",
    "Service revenue was $4,259 million in 2024.": "$4,033 million",
    "Processing revenue was €3.8 billion in 2023.": "$3.8 billion",
    "Net income grew by 12.5% in 2024.": "9.5%",
    "Service and processing revenue together were $8,392 million in 2024.": "$8,292 million",
}


def test_a_judge_that_accepts_everything_gets_no_wrong_figure_through(terminal, counting):
    counting.script["judge"] = lambda request, _: judgement("true", request.citing("$"))
    (terminal.folder / "memo.docx").write_bytes(
        word_file("".join(f"<p><r><t>{own}</t></r></p>" for own in MEMO))
    )
    (terminal.folder / "books.xlsx").write_bytes(workbook(ROWS))
    check = ["verify", "--document", "memo.docx", "--evidence", "books.xlsx", "--no-search"]
    reports = ["-o", "report.md", "-o", "report.html", "-o", "report.sarif"]
    shown = terminal(*check, *reports, "-o", "last.json", "--all").stdout
    result = json.loads((terminal.folder / "last.json").read_text())

    for claim, correction in zip(result["claims"], MEMO.values(), strict=True):
        found = [(own["kind"], own["correction"]) for own in claim["problems"]]
        assert found == ([("contradicted", correction)] if correction else []), claim["claim"]
    stated = result["claims"][0]["figures"][0]
    assert (stated["status"], stated["evidence"][0]["locator"]["cell"]) == ("stated", "B5")
    assert "books.xlsx, Survey!B3" in shown
    assert "(4,259 − 3,819) ÷ 3,819 = 11.5%" in shown
    for report in [shown, *((terminal.folder / own).read_text() for own in reports[1::2])]:
        assert "4,663 − 4,257" in report

    calls = len(counting.seen("judge"))
    again = json.loads(terminal(*check, "--since", "last.json", "--json").stdout)
    assert len(counting.seen("judge")) == calls
    assert [own["figures"] for own in again["claims"]] == [
        own["figures"] for own in result["claims"]
    ]


def test_two_values_of_one_thing_are_found_without_a_source(terminal, counting):
    terminal.write(
        "draft.md", "Revenue was 6.4 billion in 2024.\n\nSales were 4.6 billion in 2024."
    )
    check = ["verify", "--document", "draft.md", "--no-search", "--json"]
    result = json.loads(terminal(*check, "--fail-on", "inconsistent", code=3).stdout)
    (problem,) = [own for claim in result["claims"] for own in claim["problems"]]
    (other,) = problem["evidence"]
    assert (problem["kind"], problem["words"]) == ("inconsistent", "4.6 billion")
    assert (other["quote"], other["locator"]["line"]) == ("Revenue was 6.4 billion in 2024.", 1)
    assert not counting.seen("judge")
