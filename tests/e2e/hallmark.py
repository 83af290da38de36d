"""HALLMARK's labelled references, and how a result fares against their labels."""

import json
from collections import Counter
from dataclasses import dataclass

from indexes import Work

FLAGS = ("differs", "not_found", "retracted")


@dataclass
class Score:
    """A reference that was not checked is no fault found, and is a valid one flagged."""

    found: float
    false_alarms: float
    missed: Counter


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def works(folder):
    for own in lines(folder / "records.jsonl"):
        authors, venue = own["author"].split(" and "), own.get("booktitle", "CoRR")
        yield Work(own["title"], authors, int(own["year"]), venue, own.get("doi", ""))


def braced(text):
    """Eight of the fields break off inside a brace."""
    return "{" + text + "}" * (1 + text.count("{") - text.count("}"))


def bibtex(entries):
    def entry(own):
        # A link would be followed to its real host.
        kept = (field for field in own["fields"].items() if field[0] != "url")
        fields = "".join(f"  {name} = {braced(text)},\n" for name, text in kept)
        return f"@{own['type']}{{{own['id']},\n{fields}}}\n"

    return "\n".join(map(entry, entries))


def score(entries, references):
    pairs = list(zip(entries, (one["status"] for one in references), strict=True))
    faulty = [(entry["fault"], status) for entry, status in pairs if not entry["valid"]]
    valid = [status for entry, status in pairs if entry["valid"]]
    missed = Counter(fault for fault, status in faulty if status not in FLAGS)
    flagged = sum(status != "found" for status in valid)
    return Score(1 - missed.total() / len(faulty), flagged / len(valid), missed)
