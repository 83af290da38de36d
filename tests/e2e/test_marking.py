"""A Word file or a PDF with its findings, as pandoc, LibreOffice and Poppler read it."""

import os
import re
import shutil
from pathlib import Path

import pytest

import word
from devtools import tools
from devtools.shell import ROOT
from fakes import judgement
from terminal import TOWNS, lamps
from word import BY_BEN, field, note_mark, paragraph, run, said

SOURCE = "\n".join(lamps(town, 100 + n) for n, town in enumerate(TOWNS))
DATA = Path(os.environ.get("TRIBUNAL_TEST_DATA", "/nonexistent")) / "files"
SAVED = sorted([*(ROOT / "tests/files").glob("*.docx"), *DATA.glob("*.docx")])
TOUCHED = {"[Content_Types].xml", "word/_rels/document.xml.rels", "word/comments.xml"}


def varied(figures, padding=b""):
    """A wrong figure in each place where Word keeps text. Elmford's and Elmwell's must stay."""
    a, b, c, d, e, f, g, h, i = map(str, figures)
    return word.docx(
        paragraph(f"Ashby's bridge has {a} lamps &amp; a rail. Elmwick's bridge has 112 lamps."),
        paragraph(
            "Ashton's bridge has ", b[:1], '<w:proofErr w:type="spellStart"/>', b[1:], " lamps."
        ),
        paragraph(
            run("Ashley's", "<w:i/>"), " bridge has ", run(c, "<w:b/>"), " lamps.", note_mark(2)
        ),
        word.table(["Town", "Lamps"], ["Ashham", d], ["Elmton", "109"]),
        paragraph("Elmley's bridge has 110 lamps.", note_mark(2, "endnote")),
        paragraph(word.text_box(f"Ashwell's bridge has {g} lamps.")),
        paragraph(
            '<w:commentRangeStart w:id="50"/>',
            f"Ashstow's bridge has {h} lamps",
            '<w:commentRangeEnd w:id="50"/><w:r><w:commentReference w:id="50"/></w:r>',
            f'<w:del w:id="60" {BY_BEN}><w:r><w:delText>, we think</w:delText></w:r></w:del>',
            ".",
        ),
        paragraph(f"<w:r><w:t>Elmby</w:t><w:tab/><w:t>has {i}</w:t><w:br/><w:t>lamps.</w:t></w:r>"),
        paragraph("Elmford's bridge has ", field("DOCPROPERTY Lamps", "5"), " lamps."),
        paragraph(
            "Elmwell's bridge has ", f'<w:ins w:id="61" {BY_BEN}>{run("6")}</w:ins>', " lamps."
        ),
        footnotes=[f"Ashwick's bridge has {e} lamps."],
        endnotes=[f"Ashford's bridge has {f} lamps."],
        comments=["Did anybody count?"],
        padding=padding,
    )


WRONG, RIGHT = range(11, 20), range(100, 109)


@pytest.fixture
def check(terminal, counting):
    terminal.write("lamps.txt", SOURCE)

    def check(draft, output, *more, code=0):
        arguments = ["--document", draft, "--evidence", "lamps.txt", "--no-search"]
        return terminal("verify", *arguments, "-o", output, "-o", "r.json", *more, code=code)

    return check


def test_rejecting_gives_the_original_and_accepting_the_corrected_text(check, tmp_path):
    draft, right, checked = (tmp_path / f"{name}.docx" for name in ("draft", "right", "checked"))
    draft.write_bytes(original := varied(WRONG))
    right.write_bytes(varied(RIGHT))
    ran = check("draft.docx", "checked.docx")
    assert "tracked changes: 9. Only in comments, as their place is not sure: 2." in ran.stderr
    assert draft.read_bytes() == original

    pairs = [(checked, "reject"), (draft, "reject"), (checked, "accept"), (right, "accept")]
    for texts in [word.by_pandoc(*own) for own in pairs], word.by_libreoffice(tmp_path, *pairs):
        assert texts[0] == texts[1] != texts[2] == texts[3]
    assert "Ashwell's bridge has 106" in texts[2] and "Ashford's bridge has 105" in texts[2]
    assert word.schema_errors(checked) <= word.schema_errors(draft)
    before, after = word.parts_of(draft), word.parts_of(checked)
    changed = {name.split("/")[-1] for name in after if before[name] != after[name]}
    assert changed == {"document.xml", "footnotes.xml", "endnotes.xml", "comments.xml"}
    for element in "comment", "ins", "del":
        assert said(checked, element, "Ben") == said(draft, element, "Ben") != []

    comments = said(checked, "comment")
    assert len(comments) == 12 and "11 of 14 claims false" in comments[0]
    assert f"lamps.txt:1 says: “{lamps('Ashby', 100)}”" in comments[1]
    assert ["Elmford" in own or "Elmwell" in own for own in comments] == [
        "Correct it by hand" in own for own in comments
    ]


def test_the_validator_sees_a_misplaced_element(tmp_path):
    for name, block in {"a": paragraph("Words."), "b": f"<w:p><w:r>{run('a')}</w:r></w:p>"}.items():
        (tmp_path / f"{name}.docx").write_bytes(word.docx(block))
    assert word.schema_errors(tmp_path / "b.docx") - word.schema_errors(tmp_path / "a.docx")


def test_a_second_check_reads_the_changes_as_accepted_and_doubles_nothing(
    check, terminal, tmp_path
):
    (tmp_path / "a.docx").write_bytes(varied(WRONG))
    for draft, output in ("a", "b"), ("b", "c"), ("c", "d"):
        check(f"{draft}.docx", f"{output}.docx")
    assert terminal.json("r.json")["counts"]["false"] == 2
    first, third = tmp_path / "b.docx", tmp_path / "d.docx"
    assert said(third, "ins") == said(first, "ins")
    assert len(said(third, "comment")) == len(said(first, "comment"))
    assert sum("2 of 14 claims false" in own for own in said(third, "comment")) == 1
    assert word.schema_errors(third) <= word.schema_errors(tmp_path / "a.docx")


@pytest.mark.parametrize("draft", SAVED, ids=lambda path: path.name)
def test_a_saved_file_takes_a_correction_in_every_sentence(
    check, terminal, counting, draft, tmp_path
):
    replaced = {}

    def judge(request, _usual):
        words = re.findall(r"(?<!\S)[a-z]{4,}(?!\S)", request.claim)
        words = [own for own in words if request.claim.count(own) == 1]
        ids = request.citing("zebra")
        if not words:
            return judgement("inconclusive")
        replaced[f"zebra{words[-1]}"] = words[-1]
        problem = {"words": words[-1], "kind": "contradicted", "sentences": ids}
        return judgement("false", [], ids, problems=[problem | {"correction": f"zebra{words[-1]}"}])

    counting.script["judge"] = judge
    text = word.by_pandoc(draft, "accept")
    names = sorted({f"zebra{own}" for own in re.findall(r"[a-z]{4,}", text)})
    terminal.write("lamps.txt", f"It is {' '.join(names)}.")
    check(draft, "checked.docx")
    checked = tmp_path / "checked.docx"
    made = said(checked, "ins")
    assert made and said(checked, "del") and set(made) <= set(replaced)
    pairs = [(own, choice) for choice in ("reject", "accept") for own in (checked, draft)]
    for texts in [word.by_pandoc(*own) for own in pairs], word.by_libreoffice(tmp_path, *pairs):
        assert texts[0] == texts[1]
        assert texts[2].count("zebra") == len(made)
        assert texts[2].replace("zebra", "") == texts[3]
    assert word.schema_errors(checked) <= word.schema_errors(draft)
    before, after = word.parts_of(draft), word.parts_of(checked)
    changed = {name for name in after if before.get(name) != after[name]} - TOUCHED
    assert set(before) <= set(after) and changed <= {"word/document.xml", "word/footnotes.xml"}


def test_a_draft_that_passes_comes_back_as_it_was(check, tmp_path):
    (tmp_path / "a.docx").write_bytes(word.docx(paragraph("Ashby's bridge has 100 lamps.")))
    check("a.docx", "b.docx", "--strict")
    assert word.parts_of(tmp_path / "a.docx") == word.parts_of(tmp_path / "b.docx")


def test_another_kind_of_draft_or_the_draft_itself_is_refused_before_any_call(
    check, counting, tmp_path
):
    (tmp_path / "a.docx").write_bytes(varied(WRONG))
    (tmp_path / "a.md").write_text("Ashby's bridge has 7 lamps.")
    assert "has to be a Word file" in check("a.md", "b.docx", code=1).stderr
    assert "has to be a PDF" in check("a.docx", "b.pdf", code=1).stderr
    assert "also an input" in check("a.docx", "a.docx", code=1).stderr
    assert counting.requests == []


def test_what_was_written_is_no_evidence_for_the_draft(check, terminal, tmp_path):
    (tmp_path / "a.docx").write_bytes(varied(WRONG))
    (tmp_path / "folder").mkdir()
    shutil.copy(tmp_path / "lamps.txt", tmp_path / "folder")
    check("a.docx", "folder/b.docx", "-o", "folder/record.xlsx")
    finding = terminal.json("r.json")["claims"][0]["problems"][0]["id"]
    file = ["--decisions", "folder/decisions.json"]
    terminal("decide", "r.json", finding, "--dismiss", "--by", "Ana", *file)
    terminal("verify", "--document", "a.docx", "--evidence", "folder", "-o", "r.json")
    result = terminal.json("r.json")
    assert [own["title"] for own in result["sources"]] == ["lamps.txt"]
    assert not result["human_review"]["required"]


def boxes(path):
    """The words under each highlight, by Poppler's places for them."""
    page = word.output_of("pdftotext", "-bbox", path, "-")
    height = float(re.search(r'height="([\d.]+)"', page)[1])
    pattern = r'xMin="(\S+)" yMin="(\S+)" xMax="(\S+)" yMax="(\S+)">([^<]*)'
    words = [
        ((float(a) + float(c)) / 2, height - (float(b) + float(d)) / 2, text)
        for a, b, c, d, text in re.findall(pattern, page)
    ]
    found = []
    for listed in re.findall(rb"/QuadPoints\s*\[([^\]]*)\]", path.read_bytes()):
        left, top, right, _, _, bottom, *_ = map(float, listed.split())
        found.append([text for x, y, text in words if left < x < right and bottom < y < top])
    return found


def test_a_pdf_gets_highlights_after_its_own_bytes(check, terminal, tmp_path):
    lines = ["Ashby's bridge has 100 lamps. Ashton's bridge has 77 lamps.", "Ashley has 77 lamps."]
    terminal.write("a.typ", "\n\n".join(lines))
    word.output_of(tools.BIN / "typst", "compile", tmp_path / "a.typ")
    check("a.pdf", "b.pdf")
    original, marked = ((tmp_path / name).read_bytes() for name in ("a.pdf", "b.pdf"))
    assert marked.startswith(original)
    assert boxes(tmp_path / "b.pdf") == [["77"], ["77"]]
    assert lamps("Ashton", 101).encode("utf-16-be").hex().upper().encode() in marked
    check("b.pdf", "c.pdf")
    assert terminal.json("r.json")["counts"]["false"] == 2
    [*_, listed] = re.findall(rb"/Annots\s*\[([^\]]*)\]", (tmp_path / "c.pdf").read_bytes())
    assert listed.count(b"R") == 3


def test_two_findings_that_ask_for_one_change_make_it_once(check, counting, tmp_path):
    def judge(request, _usual):
        ids = request.citing("at Ashby ")
        pairs = {"11": "100", "has 11 lamps": "has 100 lamps"}
        problems = [
            {"words": old, "correction": new, "kind": "contradicted", "sentences": ids}
            for old, new in pairs.items()
        ]
        return judgement("false", [], ids, problems=problems)

    counting.script["judge"] = judge
    (tmp_path / "a.docx").write_bytes(word.docx(paragraph("Ashby's bridge has 11 lamps.")))
    check("a.docx", "b.docx")
    assert said(tmp_path / "b.docx", "ins") == ["100"]
