"""One invented work among real ones never passes, however the references are set."""

import json
import os
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import typeset
from devtools import environment
from indexes import Indexes, Work

LISTS = [
    "apa",
    "ieee",
    "nlm-citation-sequence",
    "chicago-author-date",
    "modern-language-association",
    "harvard-cite-them-right",
    "nature",
    "american-chemical-society",
    "association-for-computing-machinery",
    "springer-basic-author-date",
]
NOTES = ["chicago-notes-bibliography", "oscola", "mhra-notes", "bluebook-law-review"]
GIVEN = ["Bo", "Carl", "Eva", "Ida", "Mara", "Jörg", "Chen", "Ana", "Piet", "Noor"]
FAMILIES = [
    "Lee",
    "Müller",
    "Roy",
    "Holm",
    "Quill",
    "Tarn",
    "Núñez",
    "Voss",
    "Okafor",
    "Ito",
    "Lindqvist",
    "Adair",
    "Wu",
    "Besson",
]
THINGS = [
    "Tides",
    "Reeds",
    "Eels",
    "Herons",
    "Silt",
    "Frost",
    "Ferries",
    "Weirs",
    "Otters",
    "Mists",
    "Floods",
    "Willows",
]
PLACES = ["northern lakes", "small ponds", "river mouths", "salt marshes", "the inner islands"]
TITLES = ["{} of {}", "{} in {}: A field study", "Why are {} scarce in {}?", "{} are back in {}"]
VENUES = ["Lake Studies", "Journal of Cold Water Research", "Marsh Notes", "Hydrobiology"]
SEED = int(os.environ.get("TRIBUNAL_TEST_SEED", 1))


def work(dice, thing):
    authors = [f"{dice.choice(GIVEN)} {own}" for own in dice.sample(FAMILIES, dice.randint(1, 4))]
    title = dice.choice(TITLES).format(thing, dice.choice(PLACES))
    own = Work(title, authors, dice.randint(2015, 2020), "", f"10.5555/{dice.getrandbits(40):x}")
    if dice.random() < 0.3:
        own.kind, own.publisher = "book", dice.choice(["Mill Press", "Ashgrove"])
        return own
    page = dice.randint(1, 900)
    own.venue, own.pages = dice.choice(VENUES), f"{page}-{page + dice.randint(3, 30)}"
    own.volume, own.issue = str(dice.randint(1, 90)), str(dice.randint(1, 6))
    return own


def draft(dice, path, style, works):
    keys, sentences = [f"@w{n}" for n in range(len(works))], []
    while keys:
        count = dice.randint(1, 2)
        sentences.append(f"The lakes have changed [{'; '.join(keys[:count])}].")
        keys = keys[count:]
    body, notes, entries = typeset.cited(
        path.parent, " ".join(sentences), works, style, has_list=style in LISTS
    )
    notes, entries = (
        [own.removesuffix(".") if dice.random() < 0.4 else own for own in part]
        for part in (notes, entries)
    )
    listed = "".join(own + dice.choice(["\n", "\n\n"]) for own in entries)
    heading = "# References\n\n" if entries else ""
    typeset.save(path, f"{body}{heading}{listed}\n\n" + "\n\n".join(notes))


def audit(binaries, path, works):
    with Indexes() as indexes:
        indexes.add(*works)
        env = environment.without_accounts() | indexes.settings
        env |= {"TRIBUNAL_SOURCES": "crossref,openlibrary", "TRIBUNAL_CONTACT": "a@example.org"}
        command = [binaries / "tribunal", "references", path, "--json"]
        ran = subprocess.run(command, env=env, capture_output=True, text=True)
        indexes.shutdown()
    assert ran.returncode == 0, ran
    return json.loads(ran.stdout)


@pytest.fixture(scope="module", autouse=True)
def _tools():
    typeset.prepare()


def test_an_invented_work_never_passes_and_is_nearly_always_a_row(binaries, tmp_path):
    def trial(case):
        number, (style, ending) = case
        dice, folder = random.Random(f"{SEED} {number}"), tmp_path / str(number)
        folder.mkdir()
        things = dice.sample(THINGS, 5)
        works, at = [work(dice, thing) for thing in things], dice.randrange(len(things))
        draft(dice, folder / f"a.{ending}", style, works)
        result = audit(binaries, folder / f"a.{ending}", works[:at] + works[at + 1 :])
        assert not result["passed"], folder
        unsound = [one["text"] for one in result["references"] if one["status"] != "found"]
        named = [[own for own in things if own.lower() in text.lower()] for text in unsound]
        return [things[at]] in named, len(unsound) - 1, (folder, style, unsound)

    cases = [(style, ending) for style in LISTS + NOTES for ending in ("md", "docx", "pdf")] * 2
    with ThreadPoolExecutor(6) as pool:
        outcomes = list(pool.map(trial, enumerate(cases)))
    missed = [about for is_row, _, about in outcomes if not is_row]
    doubted = [about for _, others, about in outcomes if others > 0]
    print(f"{len(cases)} drafts, {len(missed)} missed, {len(doubted)} with a real work doubted")
    print(*missed, *doubted, sep="\n")
    assert len(missed) <= 0.05 * len(cases) and len(doubted) <= 0.05 * len(cases)


def test_the_references_of_a_book_length_pdf_are_audited(binaries, tmp_path):
    dice = random.Random(SEED)
    works = [work(dice, thing) for thing in THINGS[:3]]
    _, _, entries = typeset.cited(tmp_path, "[@w0; @w1; @w2]", works, "apa", has_list=True)
    prose = "The water rose again that spring, and the mill stood idle for weeks. " * 10
    text = f"{prose}\n\n" * 3_300 + "# References\n\n" + "\n\n".join(entries)
    assert len(text) > 2_200_000
    typeset.save(tmp_path / "book.pdf", text)
    counts = audit(binaries, tmp_path / "book.pdf", works[1:])["counts"]
    assert (counts["found"], sum(counts.values())) == (2, 3)
