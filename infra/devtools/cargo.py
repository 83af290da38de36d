"""Builds the workspace's binaries."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import tools
from .shell import Problem, output, run

# Cargo compiles a dependency again for each set of features, so every build shares this one.
EVERYTHING = ("--locked", "--workspace", "--all-features")


def build_everything() -> Path:
    # Asking for examples turns on the features of dev-dependencies, as `cargo test` does.
    return build(*EVERYTHING, "--bins", "--examples")


@contextmanager
def everything_set_aside() -> Iterator[Path]:
    """A folder of the binaries and examples as built now, which later builds leave alone."""
    built = build_everything()
    # Cargo replaces a binary and never writes into it, so a link keeps the old one.
    with tempfile.TemporaryDirectory(prefix="aside-", dir=built.parent) as folder:
        (Path(folder) / "examples").mkdir()
        for path in [*built.glob("tribunal*"), *built.glob("examples/*")]:
            os.link(path, folder / path.relative_to(built))
        yield Path(folder)


def build_command() -> Path:
    """The release build of `tribunal`, as `cargo install` makes it."""
    return build("--locked", "--release", "--package", "tribunal") / "tribunal"


def build_for_glibc(version: str, *selection: str) -> Path:
    """A release build that runs on this C library or any newer. Returns the folder of binaries."""
    require_toolchain()
    tools.ensure("zig")
    # cargo-zigbuild finds its linker, Zig, through the Python that is first on PATH.
    path = f"{tools.python_of('zig').parent}{os.pathsep}{tools.search_path()}"
    command = ["cargo", "zigbuild", "--release", "--target", f"{host()}.{version}", *selection]
    run(command, env=os.environ | {"PATH": path})
    return target_folder() / host() / "release"


def host() -> str:
    return str(re.findall(r"(?m)^host: (\S+)", output(["rustc", "-vV"]))[0])


def build(*selection: str) -> Path:
    """Returns the folder that holds the binaries."""
    require_toolchain()
    run(["cargo", "build", *selection])
    return target_folder() / ("release" if "--release" in selection else "debug")


def require_toolchain() -> None:
    if not shutil.which("cargo"):
        raise Problem("`cargo` is not on PATH. Install Rust with rustup, then run this again.")
    if not shutil.which("cc"):
        raise Problem(
            "Rust needs a C compiler, and `cc` is not on PATH. Install one "
            "(Debian: apt-get install build-essential; macOS: xcode-select --install)."
        )


def target_folder() -> Path:
    metadata = json.loads(output(["cargo", "metadata", "--no-deps", "--format-version", "1"]))
    return Path(metadata["target_directory"])
