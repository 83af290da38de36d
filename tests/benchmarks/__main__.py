"""Measures what Tribunal itself costs, beside a fake model with a fixed delay.

A missed target is marked in the table, and makes the command fail.
"""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from devtools import cargo, environment, tools
from devtools.shell import ROOT, Problem, run, run_script, say

from . import (
    batch,
    drafts,
    evidence,
    folders,
    judge,
    lambdas,
    large,
    package,
    references,
    serving,
    soak,
)
from .processes import fake_model

PARTS = {
    "serve": serving.rows,
    "python": package.rows,
    "evidence": evidence.rows,
    "drafts": drafts.rows,
    "folder": folders.rows,
    "large": large.rows,
    "judge": judge.rows,
    "batch": batch.rows,
    "references": references.rows,
    "lambda": lambdas.rows,
    "soak": soak.rows,
}


def main():
    parser = argparse.ArgumentParser(prog="tests/bench", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help="batch, references or soak; or any of the rest, which run by default",
    )
    parser.add_argument(
        "--binaries",
        type=Path,
        help="a folder that holds `tribunal` and each `tribunal-FUNCTION`; nothing is built",
    )
    arguments = parser.parse_args()
    parts = arguments.parts or [own for own in PARTS if own not in ("batch", "references", "soak")]
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]}. The parts: {', '.join(PARTS)}")
    if platform.system() != "Linux":
        raise Problem("The benchmarks run Lambda's binaries and read /proc, so they need Linux.")

    safe = environment.without_accounts()
    os.environ.clear()
    os.environ.update(safe)
    with tempfile.TemporaryDirectory(prefix="tribunal-") as scratch:
        folder = Path(scratch)
        binaries = arguments.binaries or build(folder / "bin", "lambda" in parts)
        if not (binaries / "tribunal").is_file():
            raise Problem(f"{binaries} holds no `tribunal`. Correct --binaries, or leave it out.")
        rows = []
        with fake_model(folder) as model:
            for part in parts:
                for row in PARTS[part](binaries.resolve(), model, folder / part):
                    say(f"{row.measure}: {row.result}")
                    rows.append(row)
    print("| Measure | Result | Target |\n|---|---|---|", *rows, sep="\n")
    return 0 if all(row.met for row in rows) else 1


def build(folder, with_functions):
    """The command as `cargo install` builds it, and the functions as they are deployed."""
    folder.mkdir()
    (folder / "tribunal").symlink_to(cargo.build_command())
    if with_functions:
        tools.ensure("sam")
        run(["sam", "build"], env=os.environ | {"PATH": tools.sam_path()})
        for name, function in lambdas.FUNCTIONS.items():
            built = ROOT / ".aws-sam" / "build" / function / "bootstrap"
            (folder / f"tribunal-{name}").symlink_to(built)
    return folder


run_script(main)
