"""Runs a release's binaries, and writes what they offer and store to tests/released/COMMIT.

Run it in a checkout of that release, since the template and the library example come from there.
"""

import argparse
import json
import re
import shutil
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from devtools import cargo, environment
from devtools.emulator import Emulator
from devtools.shell import ROOT, Problem, free_port, output, run_script, say

from . import stored, surface
from .runs import FakesWithCrossref

EXAMPLE = "shared/pipeline/examples/verify.rs"


def main():
    parser = argparse.ArgumentParser(prog="tests/released/record", description=__doc__)
    parser.add_argument("--binaries", type=Path, metavar="FOLDER", help="default: build them")
    binaries = (parser.parse_args().binaries or cargo.build_everything()).resolve()
    folder = ROOT / "tests" / "released" / commit_of(binaries)[:7]
    if folder.exists():
        raise Problem(f"{folder} exists. A release is recorded once.")
    with tempfile.TemporaryDirectory(prefix="tribunal-") as name, FakesWithCrossref() as fakes:
        files = record(binaries, fakes, Path(name))
        fakes.shutdown()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        is_text = isinstance(content, str)
        text = content if is_text else json.dumps(content, indent=1, ensure_ascii=False) + "\n"
        (folder / name).write_text(text, encoding="utf-8")
    shutil.copy(ROOT / EXAMPLE, folder / "verify.rs")
    say(f"Recorded {folder.relative_to(ROOT)}.")
    return 0


def commit_of(binaries):
    version = output([binaries / "tribunal", "--version"], env=environment.without_accounts())
    commit = output(["git", "rev-parse", "HEAD"]).strip()
    if not re.search(rf"\({commit}\)", version):
        raise Problem(f"These binaries are not a clean build of this checkout: {version.strip()}")
    return commit


def record(binaries, fakes, scratch):
    files = {
        "release.json": {
            "commit": commit_of(binaries),
            "recorded_at": datetime.now(UTC).isoformat(timespec="seconds"),
        },
        "tools.json": surface.tools(binaries, fakes, scratch / "tools"),
        "commands.json": surface.commands(binaries),
        "template.json": surface.template(),
    }
    files |= stored.on_sqlite(binaries, fakes, scratch / "sqlite")
    emulator = Emulator(free_port(), scratch / "stack")
    with emulator.start() as server:
        stack = stored.deploy(emulator, server.process.pid, binaries, fakes)
        files |= stored.on_dynamodb(stack, fakes)
    return files


run_script(main)
