"""The built-in judge's processor time on whole drafts, beside release 3e3f362's."""

import json
import os
import random
import subprocess
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from .row import Row

SENTENCES = 400
# The most that the earlier release takes in one run.
EARLIER_CLAIMS = 100
MOST_MEGABYTES = 700
FACTS = [
    ("The {0} mill was built by {1} in {2}.", "{1} built the {0} mill in {2}."),
    ("Its wheel drove the {0} mill's stones until {3}.", "The {0} mill used its wheel until {3}."),
    ("The {0} mill employs {4} people.", "{4} people work at the {0} mill."),
    ("A flood damaged the {0} mill's granary.", "The granary of the {0} mill suffered in a flood."),
    ("The {0} mill is open to visitors in summer.", "The {0} mill is open to visitors in summer."),
]


def rows(binaries: Path, folder: Path) -> Iterator[Row]:
    drafts = {"reworded facts": facts()}
    if data := os.environ.get("TRIBUNAL_TEST_DATA"):
        drafts["RAGTruth's summaries"] = summaries(Path(data))
    for name, (sentences, source) in drafts.items():
        (folder / "source.txt").write_text(source)
        seconds, peak = check(binaries / "tribunal", folder, sentences)
        measure = f"Built-in judge, {SENTENCES} sentences of {name}"
        result = f"{seconds:.1f} s of processor time and {peak:.0f} MB"
        if not (binaries / "earlier").exists():
            yield Row(measure, result, f"{MOST_MEGABYTES} MB", peak <= MOST_MEGABYTES)
            continue
        parts = (sentences[at : at + EARLIER_CLAIMS] for at in range(0, SENTENCES, EARLIER_CLAIMS))
        cap = ("--max-claims", str(EARLIER_CLAIMS))
        share = seconds / sum(check(binaries / "earlier", folder, own, *cap)[0] for own in parts)
        result += f"; {share:.0%} of the earlier release's time"
        is_met = share <= 0.5 and peak <= MOST_MEGABYTES
        yield Row(measure, result, f"50%; {MOST_MEGABYTES} MB", is_met)


def facts() -> tuple[list[str], str]:
    """One sentence in ten is about another mill than it says."""
    dice, draft, source = random.Random(1), [], []
    starts = ["Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple", "Rowan", "Thorn", "Elm", "Yew"]
    ends = ["brook", "combe", "dale", "field", "gate", "hurst", "mere", "wick"]
    builders = ["Ada Lind", "Bo Berg", "Cleo Marsh", "Dan Oakes"]
    for name in map("".join, product(starts, ends)):
        own, other = (
            (name, dice.choice(builders), *map(dice.randrange, (1700, 1900, 5), (1899, 1990, 90)))
            for _ in range(2)
        )
        source.append(" ".join(fact.format(*own) for fact, _ in FACTS))
        draft += [said.format(*(other if dice.random() < 0.1 else own)) for _, said in FACTS]
    return draft, "\n\n".join(source)


def summaries(data: Path) -> tuple[list[str], str]:
    draft: list[str] = []
    articles: dict[str, None] = {}
    for line in (data / "grounding" / "ragtruth.jsonl").read_text().split("\n")[:-1]:
        row = json.loads(line)
        if not row.get("question") and len(draft) < SENTENCES:
            said = (own.strip(" .") for own in row["text"].replace("\n", ". ").split(". "))
            new = [f"{own}." for own in said if len(own.split()) > 5 and not own.endswith(":")]
            draft += new
            articles[row["documents"][0]["text"]] = None
    return draft[:SENTENCES], "\n\n".join(articles)


def check(binary: Path, folder: Path, sentences: list[str], *more: str) -> tuple[float, float]:
    """Its processor time, and its megabytes."""
    paragraphs = (" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5))
    (folder / "draft.txt").write_text("\n\n".join(paragraphs))
    files = ["--document", "draft.txt", "--evidence", "source.txt"]
    command = [str(binary), "verify", *files, "--no-search", "--json", *more]
    env = os.environ | {"TRIBUNAL_MODEL": "builtin", "TRIBUNAL_SOURCES": "none"}
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as process:
        assert process.stdout
        result = json.load(process.stdout)
        *_, usage = os.wait4(process.pid, 0)
    judged = [claim for claim in result["claims"] if claim["verdict"]]
    assert len(judged) >= 0.9 * len(sentences), result["warnings"]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6
