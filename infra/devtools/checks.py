"""Installs what it needs, then runs every linter and every test.

No step sees your provider keys, Tribunal settings or AWS account. Arguments after -- go to
`cargo test` and to pytest, as in: tests/run e2e -- -k cancel
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from . import cargo, environment, tools
from .emulator import Emulator
from .shell import ROOT, Command, Problem, free_port, output, run, run_script, say

Step = Callable[[list[str]], None]

# They are outside the workspace, and would otherwise fall behind the code that they call.
FUZZ_TARGETS = ("--manifest-path", "tests/fuzz/Cargo.toml")
# The end-to-end tests wait for half of their time, so three processes keep two cores busy.
SIDE_BY_SIDE = ("--numprocesses", "3", "--dist", "loadgroup", "--no-loadscope-reorder")


def rustfmt(_: list[str]) -> None:
    cargo.require_toolchain()
    _run(["cargo", "fmt", "--all", "--check"])
    _run(["cargo", "fmt", *FUZZ_TARGETS, "--check"])


def clippy(_: list[str]) -> None:
    cargo.require_toolchain()
    _run(["cargo", "clippy", *cargo.EVERYTHING, "--all-targets", "--", "-D", "warnings"])
    shared = ["--locked", "--target-dir", "target"]
    _run(["cargo", "clippy", *FUZZ_TARGETS, *shared, "--", "-D", "warnings"])


def shellcheck(_: list[str]) -> None:
    tools.ensure("shellcheck")
    _run(["shellcheck", *filter(_is_shell_script, _source_files())])


def ruff(_: list[str]) -> None:
    tools.ensure("test")
    _run(["ruff", "check"])
    _run(["ruff", "format", "--diff", "--quiet"])


def mypy(_: list[str]) -> None:
    tools.ensure("test")
    # Tests need no annotations, so they are left to ruff.
    python = (path for path in _source_files() if path.suffix == ".py")
    _run(["mypy", "--strict", *(path for path in python if "tests" not in path.parts)])


def template(_: list[str]) -> None:
    tools.ensure("sam")
    for path in ("template.yaml", "infra/ledger.yaml", "infra/deploy-role.yaml"):
        _run(["sam", "validate", "--lint", "--region", environment.REGION, "--template", path])


def workflow(_: list[str]) -> None:
    tools.ensure("clients")
    # The function ARNs are placeholders until the template substitutes them.
    _run(["asl-validator", "--no-arn-check", "--json-path", "infra/workflow.asl.json"])


def actionlint(_: list[str]) -> None:
    tools.ensure("actionlint", "shellcheck")
    _run(["actionlint", *sorted(ROOT.glob(".github/workflows/*.yml")), "infra/sample/workflow.yml"])


def licences(_: list[str]) -> None:
    cargo.require_toolchain()
    tools.ensure("cargo-deny")
    # Advisories change from day to day and need the network, so the audit workflow has those.
    _run(["cargo-deny", "--locked", "check", "licenses", "bans", "sources"])


def rust(extra: list[str]) -> None:
    cargo.require_toolchain()
    with tempfile.TemporaryDirectory(prefix="tribunal-") as folder:
        emulator = Emulator(free_port(), Path(folder))
        with emulator.start():
            _run(
                ["cargo", "test", *cargo.EVERYTHING, "--no-fail-fast", *_with_ignored(extra)],
                AWS_ENDPOINT_URL=emulator.endpoint,
                TRIBUNAL_TEST_AWS_ENDPOINT=emulator.endpoint,
            )


def _with_ignored(extra: list[str]) -> list[str]:
    """Tests that need the emulator or the data are marked as ignored, so none passes without."""
    harness = ["--include-ignored"]
    if "TRIBUNAL_TEST_DATA" not in os.environ:
        say("TRIBUNAL_TEST_DATA is not set, so the tests on public data are left out.")
        harness += ["--skip", "corpus::", "--skip", "recorded::"]
    return [*extra, *harness] if "--" in extra else [*extra, "--", *harness]


def scripts(extra: list[str]) -> None:
    tools.ensure("test")
    _run(["pytest", "tests/scripts", *extra])


def e2e(extra: list[str]) -> None:
    tools.ensure("test", "ministack", "sam", "clients", "pandoc", "typst", "ooxml")
    tools.ensure_office()
    _test_binaries("tests/e2e", *SIDE_BY_SIDE, *extra)


def browser(extra: list[str]) -> None:
    tools.ensure("test", "ministack", "sam", "clients")
    tools.ensure_chromium()
    _test_binaries("tests/browser", *extra)


def _test_binaries(*arguments: str) -> None:
    with cargo.everything_set_aside() as binaries:
        _run(["pytest", *arguments], TRIBUNAL_BIN_DIR=str(binaries))


_IN_ORDER = (
    rustfmt,
    clippy,
    shellcheck,
    ruff,
    mypy,
    template,
    workflow,
    actionlint,
    licences,
    rust,
    scripts,
    e2e,
    browser,
)
STEPS: dict[str, Step] = {step.__name__: step for step in _IN_ORDER}


def main() -> int:
    given = sys.argv[1:]
    split = given.index("--") if "--" in given else len(given)
    outcomes = [_attempt(name, given[split + 1 :]) for name in _chosen(given[:split])]
    say("")
    for name, passed, seconds in outcomes:
        say(f"{name:<12}{'passed' if passed else 'FAILED':<8}{seconds:>5.0f} s")
    return 0 if all(passed for _, passed, _ in outcomes) else 1


def _chosen(given: list[str]) -> list[str]:
    parser = argparse.ArgumentParser(prog="tests/run", description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"only these: {', '.join(STEPS)}")
    parser.add_argument("--skip", action="append", default=[], choices=STEPS, metavar="STEP")
    arguments = parser.parse_args(given)
    if unknown := [name for name in arguments.steps if name not in STEPS]:
        parser.error(f"there is no step {unknown[0]}. The steps: {', '.join(STEPS)}")
    chosen = [name for name in arguments.steps or STEPS if name not in arguments.skip]
    if not chosen:
        parser.error("every step was skipped")
    return chosen


def _attempt(name: str, extra: list[str]) -> tuple[str, bool, float]:
    """A failure does not stop the later steps, so that one run shows everything that is wrong."""
    say(f"\n== {name}")
    began = time.monotonic()
    try:
        STEPS[name](extra)
    except Problem as problem:
        say(f"error: {problem}")
        return name, False, time.monotonic() - began
    return name, True, time.monotonic() - began


def _run(command: Command, **more: str) -> None:
    offline = {"PATH": tools.search_path(), "TRIBUNAL_SOURCES": "none"}
    # The tools are installed without bytecode. If none is kept, each start compiles them again.
    keeping_bytecode = {"PYTHONDONTWRITEBYTECODE": ""}
    run(command, env=environment.without_accounts() | offline | keeping_bytecode | more)


def _source_files() -> list[Path]:
    if (ROOT / ".git").exists():
        listed = output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"])
        paths = [Path(name) for name in listed.split("\0")]
    else:
        found = (
            path for top in ("infra", "python", "tests", ".ci") for path in (ROOT / top).rglob("*")
        )
        paths = [path.relative_to(ROOT) for path in found]
    return [path for path in paths if (ROOT / path).is_file()]


def _is_shell_script(path: Path) -> bool:
    with (ROOT / path).open("rb") as file:
        first = file.readline(100).strip()
    return path.suffix == ".sh" or (first.startswith(b"#!") and first.endswith(b"sh"))


if __name__ == "__main__":
    run_script(main)
