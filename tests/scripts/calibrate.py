"""Fits the built-in judge's one calibration to labelled rows, and scores it by cross-validation.

A row is as good as its worst statement. Each file, and each label in it, weighs the same in the
fit. Rows that share a document stay in one fold. The threshold is the lowest at which an upper
confidence bound on the unsupported rows that pass is within the stated rates. The model's answers
are kept in target/, so only a first run is slow.
"""

import argparse
import json
import os
import subprocess
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import beta

from devtools import cargo
from devtools.shell import ROOT, Problem, run_script, say

OUTPUT = ROOT / "shared" / "builtin" / "src" / "calibration.rs"
FOLDS = 5
SHUFFLES = 10
PENALTY = 2e-3
# A smaller class weighs as one of this size would, so that a few rows cannot steer the fit.
SMALLEST_CLASS = 100

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


@dataclass
class Row:
    file: str
    document: str
    supported: bool
    signs: list[dict[str, float]]
    # Whether nothing but the threshold stands in its way.
    may_pass: bool
    contradicted: bool


@dataclass
class Rates:
    overall: float
    each: float
    confidence: float


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/calibrate", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="rows as `tribunal eval` takes them")
    parser.add_argument("--rate", type=float, default=0.05, help="of false passes, over all files")
    parser.add_argument("--rate-each", type=float, default=0.08, help="the same, in any one")
    parser.add_argument("--confidence", type=float, default=0.8, help="of the bound, one-sided")
    parser.add_argument("--dry-run", action="store_true", help="leave the weights as they are")
    arguments = parser.parse_args()
    binaries = cargo.build_everything()
    data = Data([row for path in arguments.files for row in hear(binaries, path)])
    rates = Rates(arguments.rate, arguments.rate_each, arguments.confidence)
    print(data.report(np.mean([data.held_out(rates, n) for n in range(SHUFFLES)], axis=0)))
    if not arguments.dry_run:
        OUTPUT.write_text(data.source(rates))
    return 0


def hear(binaries: Path, path: Path) -> Iterator[Row]:
    say(f"Judging {path.name}")
    precision = os.environ.get("TRIBUNAL_BUILTIN_PRECISION", "fast")
    command = [binaries / "examples" / "signs", binaries / f"entailments-{precision}.jsonl"]
    given = path.read_text()
    heard = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=False)
    if heard.returncode:
        raise Problem(f"{path} could not be judged.")
    for line, answer in zip(given.split("\n"), heard.stdout.split("\n")[:-1], strict=False):
        row, found = json.loads(line), json.loads(answer)
        said = (found[name] for name in ("signs", "may_pass", "contradicted"))
        yield Row(path.stem, row["documents"][0]["text"], row["supported"], *said)


class Data:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.names = list(next(signs for row in rows for signs in row.signs))
        # One line for each statement, and the row that it is of.
        self.lines = np.array([[*own.values(), 1] for row in rows for own in row.signs])
        self.owners = np.array([at for at, row in enumerate(rows) for _ in row.signs])
        self.files = np.array([row.file for row in rows])
        self.labels = np.array([row.supported for row in rows])
        self.may_pass = np.array([row.may_pass for row in rows])

    def worst(self, weights: Floats) -> Floats:
        """Each row's log-odds. One that code settled alone has no statement to lower them."""
        found = np.full(len(self.rows), 30.0)
        np.minimum.at(found, self.owners, self.lines @ weights)
        return found

    def fit(self, chosen: Mask) -> Floats:
        classes = np.char.add(self.files, self.labels.astype(str))
        _, kinds, sizes = np.unique(classes, return_inverse=True, return_counts=True)
        is_heard = np.bincount(self.owners, minlength=len(self.rows)) > 0
        shares = (chosen & is_heard) / np.maximum(sizes[kinds], SMALLEST_CLASS) / len(sizes)
        spreads = self.lines.std(axis=0)

        def loss(weights: Floats) -> float:
            worst = self.worst(weights)
            misfit = shares @ (np.logaddexp(0, worst) - self.labels * worst)
            return float(misfit + PENALTY * np.sum((weights * spreads) ** 2))

        # From all zeros, no statement would be the worst.
        start = np.eye(len(self.names) + 1)[0] / 10
        return np.array(minimize(loss, start, method="L-BFGS-B").x)

    def scores(self, weights: Floats) -> Floats:
        return np.where(self.may_pass, expit(self.worst(weights)), 0.0)

    def threshold(self, scores: Floats, chosen: Mask, rates: Rates) -> float:
        groups = [(self.files == file, rates.each) for file in set(self.files)]
        found = 0.5
        for members, rate in [*groups, (np.ones_like(chosen), rates.overall)]:
            wrong = np.sort(scores[members & chosen & ~self.labels])[::-1]
            passing = np.arange(len(wrong))
            bounds = beta.ppf(rates.confidence, passing + 1, len(wrong) - passing)
            allowed = max(int(np.sum(bounds <= rate)) - 1, 0)
            found = max(found, wrong[allowed] + 1e-4) if len(wrong) else found
        return found

    def held_out(self, rates: Rates, shuffle: int) -> Mask:
        """Which rows pass, under the weights and the threshold of the other folds."""
        seeds = [zlib.crc32(row.document.encode()) for row in self.rows]
        folds = np.array([np.random.default_rng([own, shuffle]).integers(FOLDS) for own in seeds])
        passed = np.zeros(len(self.rows), dtype=bool)
        for fold in range(FOLDS):
            scores = self.scores(self.fit(folds != fold))
            passed |= (folds == fold) & (scores >= self.threshold(scores, folds != fold, rates))
        return passed

    def report(self, passed: Floats) -> str:
        contradicted = np.array([row.contradicted for row in self.rows])
        groups = {file: self.files == file for file in dict.fromkeys(self.files)}
        lines = ["| Rows | Unsupported that pass | Sound that pass | Sound called contradicted |"]
        lines.append("|---|--:|--:|--:|")
        for name, own in (groups | {"All": np.ones_like(self.labels)}).items():
            sound, wrong = own & self.labels, own & ~self.labels
            lines.append(
                f"| {name} | {passed[wrong].mean():.1%} of {wrong.sum()} "
                f"| {passed[sound].mean():.1%} of {sound.sum()} | {contradicted[sound].sum()} |"
            )
        return "\n".join(lines)

    def source(self, rates: Rates) -> str:
        everything = np.ones_like(self.labels)
        weights = self.fit(everything).round(4)
        sure = self.threshold(self.scores(weights), everything, rates)
        named = zip(self.names, weights, strict=False)
        fields = "".join(f"    {name}: {value:.4f},\n" for name, value in named)
        return (
            "//! Written by `tests/calibrate`.\n\nuse crate::Signs;\n\n"
            "/// The probability from which a statement passes.\n"
            f"pub const SURE: f64 = {sure:.4f};\n"
            f"pub(crate) const BIAS: f64 = {weights[-1]:.4f};\n"
            f"pub(crate) const WEIGHTS: Signs = Signs {{\n{fields}}};\n"
        )


if __name__ == "__main__":
    run_script(main)
