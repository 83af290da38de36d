"""Installs pinned tools into the checkout's .tools folder, and links them into .tools/bin.

A tool is installed again only when its pins change. Registries, mirrors and proxies are the ones
that pip, npm and conda are configured with.
"""

import argparse
import fcntl
import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .shell import ROOT, TOOLS, Problem, output, run, run_script, say

BIN = TOOLS / "bin"
PINS = ROOT / "infra" / "pins"
DEBIAN_PYTHON = Path("/usr/bin/python3")
DEBIAN_UNO = Path("/usr/lib/python3/dist-packages/uno.py")
CHANNEL = "conda-forge"


@dataclass(frozen=True)
class Tool:
    pins: str
    install: Callable[[Path], None]
    programs: tuple[str, ...]
    programs_in: str = "bin"
    needs: tuple[str, ...] = ()


def ensure(*names: str) -> None:
    for name in names:
        tool = CATALOGUE[name]
        ensure(*tool.needs)
        with lock(name):
            _install_if_stale(name, tool)


def search_path() -> str:
    return f"{BIN}{os.pathsep}{os.environ.get('PATH', os.defpath)}"


def sam_path() -> str:
    """cargo-lambda finds its linker, Zig, through the Python that is first on PATH."""
    return f"{python_of('sam').parent}{os.pathsep}{search_path()}"


def python_of(name: str) -> Path:
    return TOOLS / name / "bin" / "python"


def ensure_chromium() -> None:
    if not any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        _from_debian("browser", "chromium")


def ensure_office() -> None:
    """LibreOffice and Poppler, which read the Word files and PDFs that Tribunal writes."""
    if not (all(map(shutil.which, ("soffice", "pdftotext"))) and DEBIAN_UNO.exists()):
        _from_debian("e2e", "libreoffice-writer", "python3-uno", "poppler-utils")


def _from_debian(step: str, *packages: str) -> None:
    """For what is too tied to its system to live in .tools."""
    names = " ".join(packages)
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        raise Problem(
            f"The {step} tests need more programs. Install them with your package manager "
            f"(Debian: sudo apt-get install {names}), or leave them out: tests/run --skip {step}"
        )
    say(f"Installing Debian's {names}")
    env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    apt = ["apt-get", "-o", "DPkg::Lock::Timeout=300"]
    output([*apt, "update"], env=env)
    output([*apt, "install", "--yes", "--no-install-recommends", *packages], env=env)


def _install_if_stale(name: str, tool: Tool) -> None:
    # Checkouts can share a tool through a link.
    folder = (TOOLS / name).resolve()
    stamp = folder / ".installed"
    programs = [folder / tool.programs_in / program for program in tool.programs]
    # Environments hold absolute paths, so a checkout that moved needs new ones.
    wanted = hashlib.sha256(f"{folder}\n{tool.pins}".encode()).hexdigest()
    if not (stamp.exists() and stamp.read_text() == wanted and all(p.exists() for p in programs)):
        say(f"Installing {name} into {folder}")
        shutil.rmtree(folder, ignore_errors=True)
        tool.install(folder)
        stamp.write_text(wanted)
    BIN.mkdir(exist_ok=True)
    for program in programs:
        link = BIN / program.name
        if not link.is_symlink() or link.readlink() != program:
            link.unlink(missing_ok=True)
            link.symlink_to(program)


@contextmanager
def lock(name: str) -> Iterator[None]:
    TOOLS.mkdir(exist_ok=True)
    with (TOOLS / f".{name}.lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def _from_pypi(name: str, *programs: str) -> Tool:
    requirements = PINS / f"{name}.txt"

    def install(folder: Path) -> None:
        try:
            output([sys.executable, "-m", "venv", folder])
        except Problem as problem:
            raise Problem(f"{problem}\nOn Debian and Ubuntu, install python3-venv.") from None
        pip = [str(folder / "bin" / "python"), "-m", "pip", "install", "--quiet", "--no-cache-dir"]
        run([*pip, "--no-compile", "--no-deps", "--requirement", requirements])

    return Tool(f"{sys.version}\n{requirements.read_text()}", install, programs)


def _from_conda_forge(spec: str, at_least: tuple[int, int], *programs: str) -> Tool:
    """Where conda-forge cannot be had, the system's own copy serves if it is new enough."""

    def install(folder: Path) -> None:
        try:
            _conda_create(folder, spec)
        except Problem as problem:
            found = [path for path in map(_on_system, programs) if path]
            if len(found) < len(programs) or _version(found[0]) < at_least:
                raise Problem(
                    f"{problem}\n{spec} could not be installed from conda-forge. Put {programs[0]} "
                    f"{at_least[0]}.{at_least[1]} or newer on PATH, and run this again."
                ) from None
            say(f"{spec} could not be installed from conda-forge, so {found[0]} is used.")
            shutil.rmtree(folder, ignore_errors=True)
            (folder / "bin").mkdir(parents=True)
            for path in found:
                (folder / "bin" / path.name).symlink_to(path)

    return Tool(spec, install, programs)


def _conda_create(folder: Path, spec: str) -> None:
    cache = TOOLS / "conda-packages"
    client = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if client:
        env = {**os.environ, "CONDA_PKGS_DIRS": str(cache)}
        env |= {"CONDA_REGISTER_ENVS": "false", "MAMBA_REGISTER_ENVS": "false"}
        channel = ["--override-channels", "--channel", CHANNEL]
        output([client, "create", "--yes", "--prefix", folder, *channel, spec], env=env)
    else:
        ensure("rattler")
        script = Path(__file__).with_name("conda.py")
        output([python_of("rattler"), "-P", script, folder, CHANNEL, spec, cache / "rattler"])


def _from_npm(*programs: str) -> Tool:
    manifests = [PINS / "package.json", PINS / "package-lock.json"]

    def install(folder: Path) -> None:
        folder.mkdir()
        for manifest in manifests:
            shutil.copy(manifest, folder)
        command = [str(BIN / "npm"), "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        output(command, env={**os.environ, "PATH": search_path()}, cwd=folder)

    pins = "".join(manifest.read_text() for manifest in manifests)
    return Tool(pins, install, programs, programs_in="node_modules/.bin", needs=("node",))


def _on_system(program: str) -> Path | None:
    outside = [folder for folder in os.get_exec_path() if Path(folder) != BIN]
    found = shutil.which(program, path=os.pathsep.join(outside))
    return Path(found) if found else None


def _version(program: Path) -> tuple[int, int]:
    found = re.search(r"(\d+)\.(\d+)", output([program, "--version"]))
    return (int(found[1]), int(found[2])) if found else (0, 0)


CATALOGUE = {
    "ministack": _from_pypi("ministack", "ministack"),
    "moto": _from_pypi("moto", "moto_server"),
    "sam": _from_pypi("sam", "sam", "cargo-lambda"),
    "test": _from_pypi("test", "pytest", "ruff", "mypy", "pre-commit"),
    "zig": _from_pypi("zig", "cargo-zigbuild"),
    "maturin": _from_pypi("maturin", "maturin"),
    "rattler": _from_pypi("rattler"),
    "torch": _from_pypi("torch"),
    "fitting": _from_pypi("fitting"),
    "ragas": _from_pypi("ragas"),
    "ooxml": _from_pypi("ooxml"),
    "styles": _from_pypi("styles"),
    "pandoc": _from_conda_forge("pandoc=3.12.1", (2, 11), "pandoc"),
    "typst": _from_conda_forge("typst=0.15.1", (0, 14), "typst"),
    "node": _from_conda_forge("nodejs=22.22.3", (22, 0), "node", "npm"),
    "shellcheck": _from_conda_forge("shellcheck=0.11.0", (0, 9), "shellcheck"),
    "actionlint": _from_conda_forge("actionlint=1.7.12", (1, 7), "actionlint"),
    "cargo-deny": _from_conda_forge("cargo-deny=0.19.0", (0, 19), "cargo-deny"),
    "clients": _from_npm("asl-validator", "conformance", "mcp-inspector", "mcp-remote"),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="infra/tools", description=__doc__)
    parser.add_argument("tools", nargs="+", choices=CATALOGUE)
    ensure(*parser.parse_args().tools)
    print(BIN)
    return 0


if __name__ == "__main__":
    run_script(main)
