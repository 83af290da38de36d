"""Whole drafts: their calls, tokens and time, and how those grow."""

import json
import os
import random
import resource
import subprocess
import time
import urllib.request

from deployments import MODEL, OPERATOR_KEY

from .evidence import prose, words
from .model import CASE
from .row import Row

SENTENCES, SOURCES = 400, 200_000
# Than release 3e3f362, when its binary is in the folder of binaries as `earlier`.
TIMES_FEWER = 15


def rows(binaries, model, folder):
    folder.mkdir()
    (folder / "sources.txt").write_text(prose(SOURCES))
    write(folder, SENTENCES)
    check = Check(binaries / "tribunal", model, folder)
    expected = check(0, "--dry-run").result
    run = check(1000, "--output", "first.json")
    assert run.result["coverage"]["checked"] == SENTENCES
    measure = f"{SENTENCES} sentences against {SOURCES // 1000} KB, 1 s model"
    result = f"{run.calls} calls; {run.seconds:.1f} s"
    yield Row(measure, result, "30; 10 s", run.calls <= 30 and run.seconds <= 10)

    each = run.paid / SENTENCES
    if (binaries / "earlier").exists():
        old = Check(binaries / "earlier", model, folder)(0, "--max-claims", "100")
        times = old.paid / len(old.result["claims"]) / each
        result = f"{each:.0f}; {times:.0f} × fewer than the earlier release"
        yield Row("Its tokens a sentence", result, f"{TIMES_FEWER} ×", times >= TIMES_FEWER)
    else:
        yield Row("Its tokens a sentence", f"{each:.0f}")
    off = expected["input_tokens"] / run.tokens - 1
    yield Row("Its estimate, against the tokens sent", f"{off:+.0%}", "25%", abs(off) <= 0.25)

    text = (folder / "draft.txt").read_text().split("\n\n")
    text[40] = text[40].replace("has", "once had", 1)
    (folder / "draft.txt").write_text("\n\n".join(text))
    calls = check(0, "--since", "first.json").calls
    yield Row("The same after one edit", f"{calls} call", "1", calls == 1)

    runs = []
    for count in (500, 5_000):
        write(folder, count)
        runs.append(check(0, "--max-cost", "10"))
        assert runs[-1].result["coverage"]["checked"] == count
    few, many = runs
    work, size = many.processor / few.processor, many.size / few.size
    result = f"{work:.1f} × the processor time ({many.processor:.1f} s); {size:.1f} × the result"
    yield Row("5,000 sentences, over 500", result, "12 ×", max(work, size) <= 12)


def write(folder, count):
    dice = random.Random(1)
    sentences = [f"The {CASE.word} footbridge has {words(dice, 6)}." for _ in range(count)]
    paragraphs = (" ".join(sentences[at : at + 5]) for at in range(0, count, 5))
    (folder / "draft.txt").write_text("\n\n".join(paragraphs))


class Check:
    """Calling it checks the draft, and leaves what that took in a copy of itself."""

    def __init__(self, binary, model, folder):
        self.binary, self.model, self.folder = binary, model, folder

    def __call__(self, delay, *more):
        env = os.environ | {"TRIBUNAL_MODEL": MODEL, "OPENAI_API_KEY": OPERATOR_KEY}
        env |= {"TRIBUNAL_OPENAI_URL": f"{self.model}/{delay}", "TRIBUNAL_SOURCES": "none"}
        command = [self.binary, "verify", "--document", "draft.txt", "--evidence", "sources.txt"]
        command += ["--no-search", "--json", *more]
        run = Check(self.binary, self.model, self.folder)
        self._used()
        began, spent = time.perf_counter(), processor_seconds()
        out = subprocess.run(
            command, env=env, cwd=self.folder, capture_output=True, check=True
        ).stdout
        run.seconds, run.processor = time.perf_counter() - began, processor_seconds() - spent
        used = self._used()
        run.result, run.size, run.calls = json.loads(out), len(out), used["calls"]
        # Four bytes to a token, and a cached one counts a tenth.
        run.tokens = used["bytes"] / 4
        run.paid = (used["bytes"] - 0.9 * used["cached"]) / 4
        return run

    def _used(self):
        with urllib.request.urlopen(f"{self.model}/used") as reply:
            return json.load(reply)


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
