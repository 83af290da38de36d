"""`tribunal references` against fakes of the indexes: how well it matches, and how fast."""

import json
import os
import subprocess
import time
from pathlib import Path

import hallmark
import typeset
from devtools import tools
from devtools.shell import Problem, output
from indexes import Indexes, Work

from .row import Row

STYLES = {"APA": "apa", "IEEE": "ieee", "Vancouver": "nlm-citation-sequence"}
DBLP = "dblp,doi"
COUNT = 500
# Crossref's pace for a caller with a contact, which is the slowest that these look-ups meet.
SECONDS_APART = 0.1


def rows(binaries, _model, folder):
    if "TRIBUNAL_TEST_DATA" not in os.environ:
        raise Problem("Set TRIBUNAL_TEST_DATA to the folder that holds references/.")
    folder.mkdir()
    yield from accuracy(binaries, folder, Path(os.environ["TRIBUNAL_TEST_DATA"]) / "references")
    yield pace(binaries, folder)


def accuracy(binaries, folder, data):
    entries = hallmark.lines(data / "entries.jsonl")
    (folder / "all.bib").write_text(hallmark.bibtex(entries))
    lists = {"BibTeX": (folder / "all.bib", entries, 0.95, 0.02, DBLP)}
    lists |= {
        name: (*formatted(folder, entries, own), 0.9, 0.05, DBLP) for name, own in STYLES.items()
    }
    lists["BibTeX, without DBLP"] = (*lists["BibTeX"][:-1], "crossref,openalex,doi")
    with Indexes() as indexes:
        indexes.add(*hallmark.works(data))
        for name, (path, ordered, least, most, sources) in lists.items():
            references = check(binaries, path, indexes, sources)["references"]
            score = hallmark.score(ordered, references)
            yield Row(
                name,
                f"{score.found:.1%} of faulty entries flagged; {score.false_alarms:.1%} of valid",
                f"{least:.0%}; {most:.0%}",
                score.found >= least and score.false_alarms <= most,
            )


def formatted(folder, entries, style):
    """The list as pandoc's citation processor writes it, and the entries in its order."""
    typeset.prepare()
    (folder / "cite.md").write_text("---\nnocite: '@*'\n---\n")
    command = [tools.BIN / "pandoc", "--citeproc", "--bibliography", folder / "all.bib"]
    command += ["--csl", typeset.style(style), folder / "cite.md", "--to"]
    blocks = json.loads(output([*command, "json"]))["blocks"][0]["c"][1]
    by_id = {f"ref-{entry['id']}": entry for entry in entries}
    path = folder / f"{style}.txt"
    path.write_text(output([*command, "plain"]))
    return path, [by_id[block["c"][0][0]] for block in blocks]


def pace(binaries, folder):
    works = [Work(f"Pond {n}", ["Bo Lee"], 2020, "Ponds", f"10.5555/p.{n}") for n in range(COUNT)]
    entries = (
        f"@article{{k{n}, title={{{w.title}}}, doi={{{w.doi}}}}}" for n, w in enumerate(works)
    )
    (folder / "many.bib").write_text("\n".join(entries))
    with Indexes() as indexes:
        indexes.add(*works)
        began = time.perf_counter()
        result = check(binaries, folder / "many.bib", indexes, "openalex,crossref,doi,dblp")
        seconds, floor = time.perf_counter() - began, (COUNT - 1) * SECONDS_APART
        repeated = len(indexes.repeated())
    assert result["counts"]["found"] == COUNT, result["counts"]
    return Row(
        f"{COUNT} references with a DOI",
        f"{seconds / floor:.3f} × the services' pace ({seconds:.1f} s); {repeated} asked twice",
        "1.1 ×; 0",
        seconds <= 1.1 * floor and not repeated,
    )


def check(binaries, path, indexes, sources):
    env = os.environ | indexes.settings
    env |= {"TRIBUNAL_SOURCES": sources, "TRIBUNAL_CONTACT": "tests@example.org"}
    command = [binaries / "tribunal", "references", path, "--json"]
    return json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)
