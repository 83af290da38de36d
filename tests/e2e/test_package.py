"""The wheel: installed with no Rust at hand, and used by pytest, the Action and pre-commit."""

import os
import shutil
import sys
import tomllib

import pytest
import yaml

from devtools import tools
from devtools.shell import ROOT, run
from terminal import lamps

pytestmark = pytest.mark.timeout(3600)

VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
CHECKS = f"""
from tribunal import assert_supported

SOURCE = {{"title": "Survey", "text": "{lamps("Ashby", 100)}"}}

def test_right():
    assert_supported("{lamps("Ashby", 100)}", SOURCE)

def test_wrong():
    assert_supported("{lamps("Ashby", 7)}", SOURCE)
"""


@pytest.fixture(scope="module")
def wheels(target_folder, tmp_path_factory):
    tools.ensure("maturin")
    folder = tmp_path_factory.mktemp("wheels")
    # Optimising would compile every dependency again.
    quickly = ["--profile", "dev", "--compression-method", "stored", "--auditwheel", "skip"]
    run([tools.BIN / "maturin", "build", *quickly, "--out", folder])
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def user(terminal, wheels):
    """With Python and git, and neither Rust nor Tribunal."""
    (terminal.folder / "bin").mkdir()
    (terminal.folder / "bin/python3").symlink_to(os.path.realpath(sys.executable))
    for name in ("git", "sed", "sh", "bash", "env"):
        (terminal.folder / "bin" / name).symlink_to(shutil.which(name))
    terminal.env |= {"PATH": str(terminal.folder / "bin"), "PYTHONPATH": ""}
    terminal.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}
    return terminal


def test_in_a_new_environment_the_command_and_pytest_work(user):
    user.other("python3", "-m", "venv", "venv")
    user.other("venv/bin/pip", "install", "tribunal-check")
    draft, source = (ROOT / "infra/sample" / name for name in ("draft.md", "footbridge.md"))
    check = ["venv/bin/tribunal", "verify", "--document", draft, "--evidence", source]
    assert "1.4 million" in user.other(*check, "--model", "builtin", "--strict", code=3).stdout

    user.write("test_answers.py", CHECKS)
    lent = os.path.dirname(os.path.dirname(pytest.__file__))
    said = user.other("venv/bin/python", "-m", "pytest", code=1, PYTHONPATH=lent).stdout
    for words in ("1 failed, 1 passed", '"7", should be "100"', f'Survey: "{lamps("Ashby", 100)}"'):
        assert words in said


def test_the_action_installs_the_package(user):
    user.write(
        "step.sh", yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][0]["run"]
    )
    runner = {"RUNNER_TEMP": str(user.folder / "temp"), "GITHUB_PATH": "path"}
    (user.folder / f"v{VERSION}").symlink_to(ROOT)
    (user.folder / "main").symlink_to(ROOT)
    unreleased = user.other("sh", "-e", "step.sh", code=127, GITHUB_ACTION_PATH="./main", **runner)
    assert "so it is built" in unreleased.stderr and not (user.folder / "temp").exists()
    user.other("sh", "-e", "step.sh", GITHUB_ACTION_PATH=f"./v{VERSION}", **runner)
    assert user.other(f"{user.read('path').strip()}/tribunal", "--version").stdout


def test_the_sample_hook_installs_the_package_of_this_version(user):
    sample = (ROOT / "infra/sample/pre-commit-config.yaml").read_text()
    assert f"tribunal-check=={VERSION}" in sample
    user.write(".pre-commit-config.yaml", sample)
    user.write("sources/lamps.txt", lamps("Ashby", 100))
    user.write("drafts/a.md", lamps("Ashby", 7))
    user.other("git", "init")
    user.other("git", "add", "drafts", ".pre-commit-config.yaml")
    # pre-commit installs an empty project of its own too, which needs setuptools.
    user.env |= {"PRE_COMMIT_HOME": str(user.folder / "cache"), "PIP_NO_INDEX": "0"}
    assert "drafts/a.md:1" in user.other(tools.BIN / "pre-commit", "run", code=1).stdout
