"""All that a deployment is made from, in one file, so that a rollback needs no compiler."""

import hashlib
import io
import os
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .. import cargo, source, tools, zips
from ..shell import ROOT, Problem, output, run
from .parameters import read_template

TEMPLATE = "template.yaml"
DEFINITION = "infra/workflow.asl.json"
# As an ELF header numbers them.
MACHINES = {"x86_64": 62, "arm64": 183}


@dataclass(frozen=True)
class Bundle:
    content: bytes

    @property
    def digest(self) -> str:
        return sha256(self.content)

    def digests(self) -> dict[str, str]:
        with self._open() as files:
            return {name: sha256(files.read(name)) for name in files.namelist()}

    def functions(self) -> dict[str, str]:
        with self._open() as files:
            return _code_of_functions(files.read(TEMPLATE).decode())

    def unpack(self, folder: Path) -> None:
        with self._open() as files:
            files.extractall(folder)

    def _open(self) -> zipfile.ZipFile:
        return zipfile.ZipFile(io.BytesIO(self.content))


def build_release(commit: str | None, architecture: str, scratch: Path) -> Bundle:
    cargo.require_toolchain()
    command = [str(tools.BIN / "sam"), "build", "--build-dir", str(scratch / "build")]
    command += ["--parameter-overrides", f"Architecture={architecture}"]
    run(command, env=os.environ | {"PATH": tools.sam_path()})
    functions = _code_of_functions((ROOT / TEMPLATE).read_text())
    binaries = {code: scratch / "build" / id / "bootstrap" for id, code in functions.items()}
    for binary in binaries.values():
        require_architecture(binary, architecture)
    return _pack(binaries, commit)


def build_debug(commit: str | None, scratch: Path) -> Bundle:
    """For the emulator, which runs this machine's own binaries."""
    built = cargo.build_everything()
    binaries = {}
    for code in set(_code_of_functions((ROOT / TEMPLATE).read_text()).values()):
        binaries[code] = scratch / f"tribunal-{Path(code).name}"
        output(["strip", "-o", binaries[code], built / binaries[code].name])
    return _pack(binaries, commit)


def require_architecture(binary: Path, architecture: str) -> None:
    """Lambda takes code for the wrong processor, and fails only when it is called."""
    with binary.open("rb") as file:
        header = file.read(20)
    if header[:4] != b"\x7fELF" or int.from_bytes(header[18:], "little") != MACHINES[architecture]:
        raise Problem(f"{binary} is not a Linux program for {architecture}. Nothing was deployed.")


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _code_of_functions(template: str) -> dict[str, str]:
    """Each function's CodeUri, by its logical id."""
    return {
        id: resource["Properties"]["CodeUri"]
        for id, resource in read_template(template)["Resources"].items()
        if resource["Type"] == "AWS::Serverless::Function"
    }


def _pack(binaries: Mapping[str, Path], commit: str | None) -> Bundle:
    # `sam deploy` uploads a zip file as it is, so Lambda's own digest can be compared with ours.
    template = re.sub(r"(?m)^( +CodeUri: \S+)$", r"\1.zip", (ROOT / TEMPLATE).read_text())
    files = {TEMPLATE: template.encode(), DEFINITION: (ROOT / DEFINITION).read_bytes()}
    for code, binary in sorted(binaries.items()):
        if commit:
            source.require_built_from(binary, commit)
        files[f"{code}.zip"] = zips.packed({"bootstrap": binary.read_bytes()}, zipfile.ZIP_DEFLATED)
    return Bundle(zips.packed(files, zipfile.ZIP_STORED))
