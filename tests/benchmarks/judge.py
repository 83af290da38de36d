"""The built-in judge beside PyTorch with `transformers`, on the same pairs and threads."""

import json
import math
import os
import random
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median

from devtools import cargo, tools
from devtools.shell import ROOT

from . import judge_drafts
from .processes import megabytes
from .row import Row

REPOSITORY = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
PEER = Path(__file__).with_name("torch_peer.py")
SAMPLE = ROOT / "infra" / "sample" / "footbridge.md"
CLAIM = "The Millbrook footbridge reopened in March 2024."
PAIRS = 16
REPEATS = 3
# PyTorch is given whichever of these suits it better.
BATCHES = (1, 8)


def rows(binaries, _model, folder):
    folder.mkdir()
    tools.ensure("torch")
    packages = ["--package", "tribunal", "--package", "tribunal-entailment"]
    example = cargo.build("--locked", "--release", *packages, "--example", "classify")
    first_verdict(binaries, folder)
    model = model_folder()
    ours = {p: [example / "examples" / "classify", model, p] for p in ("fast", "full")}
    peers = [[tools.python_of("torch"), PEER, model, str(batch)] for batch in BATCHES]
    for threads in sorted({1, os.cpu_count()}):
        yield from speeds(ours, peers, threads)
    yield start(binaries, folder, peers[0])
    yield from judge_drafts.rows(binaries, folder)


def speeds(ours, peers, threads):
    lists = {words: pairs(words) for words in (40, 180)}
    with (
        running(ours["fast"], threads) as fast,
        running(ours["full"], threads) as full,
        running(peers[0], threads) as single,
        running(peers[1], threads) as batched,
    ):
        for words, some in lists.items():
            # They take turns, so that a busy moment of the machine costs all alike.
            rounds = [[ask(some) for ask in (fast, full, single, batched)] for _ in range(REPEATS)]
            own, exact, *theirs = (
                min(each, key=lambda reply: reply["seconds"]) for each in zip(*rounds, strict=True)
            )
            peer = min(theirs, key=lambda reply: reply["seconds"])
            ms = [1000 * reply["seconds"] / PAIRS for reply in (own, exact, peer)]
            yield Row(
                f"A pair with {words} words of evidence, on {threads} of {os.cpu_count()} cores",
                f"{ms[2] / ms[0]:.1f} × PyTorch ({ms[0]:.0f} ms against {ms[2]:.0f}); "
                f"{ms[2] / ms[1]:.1f} × at full precision",
                "3 ×",
                ms[2] >= 3 * ms[0],
            )
    if threads == 1:
        worst = max(gaps(exact, peer))
        result = f"{worst:.6f} at full precision; {mean(gaps(own, peer)):.4f} on average when fast"
        yield Row(
            "Greatest difference from PyTorch's probabilities", result, "0.001", worst <= 1e-3
        )


def gaps(one, other):
    both = zip(one["probabilities"], other["probabilities"], strict=True)
    return [abs(a - b) for a, b in both]


def start(binaries, folder, peer):
    ours, theirs = [], []
    for _ in range(REPEATS):
        ours.append(first_verdict(binaries, folder))
        began = time.perf_counter()
        with running(peer, os.cpu_count()) as ask:
            ask([{"premise": SAMPLE.read_text(), "hypothesis": CLAIM}])
            theirs.append((time.perf_counter() - began, megabytes(ask.pid)))
    (seconds, peak), (limit, their_peak) = (
        map(median, zip(*m, strict=True)) for m in (ours, theirs)
    )
    return Row(
        "`tribunal verify`, from its start to its verdict",
        f"{seconds:.2f} s and {peak:.0f} MB; PyTorch takes {limit:.1f} s and {their_peak:.0f} MB",
        "A quarter of the time; 700 MB",
        4 * seconds <= limit and peak <= 700,
    )


def first_verdict(binaries, folder):
    command = [
        binaries / "tribunal",
        "verify",
        CLAIM,
        "--evidence",
        SAMPLE,
        "--no-search",
        "--json",
    ]
    env = os.environ | {"TRIBUNAL_MODEL": "builtin", "TRIBUNAL_SOURCES": "none"}
    began = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as process:
        result = json.load(process.stdout)
        *_, usage = os.wait4(process.pid, 0)
    assert result["verdict"] == "true", result["summary"]
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def model_folder():
    """Where the command has put it."""
    home = Path(os.environ.get("HF_HOME", Path.home() / ".cache" / "huggingface"))
    cache = Path(os.environ.get("HF_HUB_CACHE", home / "hub"))
    snapshots = cache / f"models--{REPOSITORY.replace('/', '--')}" / "snapshots"
    return next(snapshots.glob("*/model.safetensors")).parent


def pairs(words):
    """The sample's sentences in many orders, up to about that many words."""
    dice = random.Random(words)
    text = " ".join(line for line in SAMPLE.read_text().splitlines() if line[:1].isalpha())
    sentences = [f"{sentence.rstrip('.')}." for sentence in text.split(". ")]
    enough = math.ceil(words / len(text.split())) * len(sentences)

    def premise():
        return " ".join(" ".join(dice.choices(sentences, k=2 * enough)).split()[:words])

    return [{"premise": premise(), "hypothesis": dice.choice(sentences)} for _ in range(PAIRS)]


@contextmanager
def running(command, threads):
    names = ("RAYON_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    env = os.environ | dict.fromkeys(names, str(threads)) | quiet
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=env, **pipes) as process:

        def ask(some):
            print(json.dumps(some), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        ask.pid = process.pid
        yield ask
