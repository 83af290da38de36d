"""`tribunal batch`: how it grows, what it adds to the models' time, and what it sends."""

import json
import os
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

from deployments import MODEL, OPERATOR_KEY
from devtools import tools
from devtools.shell import Problem

from .model import CASE
from .processes import megabytes
from .row import Row

JOBS, WAVES = 32, 10


def rows(binaries, model, folder):
    if "TRIBUNAL_TEST_DATA" not in os.environ:
        raise Problem("Set TRIBUNAL_TEST_DATA to the folder that holds grounding/.")
    folder.mkdir()
    few, _ = batch(binaries, f"{model}/0", made_up(folder, 1_000), "--strict")
    many, peak = batch(binaries, f"{model}/0", made_up(folder, 10_000), "--strict")
    yield Row(
        "10,000 rows, instant model",
        f"{many / few:.1f} × the time of 1,000 ({many:.0f} s); {peak:.0f} MB",
        "12 ×; 150 MB",
        many <= 12 * few and peak < 150,
    )
    seconds, _ = batch(binaries, f"{model}/1000", made_up(folder, JOBS * WAVES), "--strict")
    ratio = seconds / WAVES
    measure = f"{JOBS * WAVES} rows, 1 s model, {JOBS} jobs"
    yield Row(measure, f"{ratio:.3f} × the models' time", "1.05 ×", ratio <= 1.05)
    yield from beside_ragas(binaries, model, folder)


def beside_ragas(binaries, model, folder):
    data = Path(os.environ["TRIBUNAL_TEST_DATA"]) / "grounding" / "ragtruth.jsonl"
    asked = [line for line in data.read_text().splitlines() if json.loads(line).get("question")]
    path = folder / "questions.jsonl"
    path.write_text("\n".join(asked))

    def used(name):
        with urllib.request.urlopen(f"{model}/used") as reply:
            calls, size, _ = (count / len(asked) for count in json.load(reply).values())
        measure = f"{name}, for each of RAGTruth's {len(asked)} answers to questions"
        return Row(measure, f"{calls:.1f} calls; {size / 1e3:.1f} KB of requests")

    used("Before")
    batch(binaries, f"{model}/0", path)
    yield used("Tribunal")
    tools.ensure("ragas")
    peer = [tools.python_of("ragas"), "-P", Path(__file__).with_name("ragas_peer.py")]
    env = os.environ | {"RAGAS_DO_NOT_TRACK": "true", "HF_HUB_OFFLINE": "1"}
    subprocess.run([*peer, f"{model}/0", path], env=env, check=True)
    yield used("Ragas's faithfulness")


def made_up(folder, count):
    """Each row has three claims, and 2 KB of context."""
    path = folder / f"{count}.jsonl"
    with path.open("w") as file:
        for n in range(count):
            text = " ".join(
                f"The {CASE.word} footbridge reopened to {who}."
                for who in ("walkers", "cyclists", "riders")
            )
            filler = " ".join(
                f"Survey {n} counted {lamps} lamps along the path." for lamps in range(45)
            )
            print(json.dumps({"text": text, "documents": [CASE.evidence, filler]}), file=file)
    return path


def batch(binaries, url, path, *more):
    """Its seconds, and its peak memory."""
    env = os.environ | {"TRIBUNAL_MODEL": MODEL, "OPENAI_API_KEY": OPERATOR_KEY}
    env |= {"TRIBUNAL_OPENAI_URL": url, "TRIBUNAL_SOURCES": "none"}
    command = [binaries / "tribunal", "batch", path, "--jobs", str(JOBS), *more]
    command += ["--results", path.with_suffix(".done"), "--output", path.with_suffix(".xml")]
    began, peak = time.perf_counter(), 0
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError, TypeError):
                peak = megabytes(process.pid)
            time.sleep(0.02)
    assert process.returncode == 0
    return time.perf_counter() - began, peak
