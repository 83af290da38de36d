"""The command as a user runs it, beside the fakes, and a judge that compares figures."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from deployments import MODEL, OPERATOR_KEY
from devtools import environment
from fakes import judgement

TOWNS = [
    a + b
    for a in ("Ash", "Elm", "Oak", "Fir", "Yew")
    for b in ["by", "ton", "ley", "ham", "wick", "ford", "well", "stow"]
]


@dataclass
class Terminal:
    binaries: Path
    folder: Path
    env: dict

    @classmethod
    def beside(cls, fakes, binaries, folder):
        env = environment.without_accounts() | fakes.settings | {"TRIBUNAL_SOURCES": "none"}
        env |= {"TRIBUNAL_MODEL": MODEL, "OPENAI_API_KEY": OPERATOR_KEY, "TMPDIR": str(folder)}
        env |= {"PATH": f"{binaries}:{env['PATH']}"}
        return cls(binaries, folder, env)

    def start(self, *arguments, stderr=subprocess.PIPE):
        pipes = {"stdout": subprocess.PIPE, "stderr": stderr, "text": True}
        command = [self.binaries / "tribunal", *arguments]
        return subprocess.Popen(command, env=self.env, cwd=self.folder, **pipes)

    def __call__(self, *arguments, code=0):
        return self.other(self.binaries / "tribunal", *arguments, code=code)

    def other(self, *command, code=0, **settings):
        env = self.env | settings
        ran = subprocess.run(command, env=env, cwd=self.folder, capture_output=True, text=True)
        assert ran.returncode == code, ran.stdout[-2000:] + ran.stderr
        return ran

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def json(self, name):
        return json.loads(self.read(name))


def lamps(town, count):
    return f"The bridge at {town} has {count} lamps."


def by_figures(request, _usual):
    """True when the passage about the claim's town has the claim's figure."""
    town = next((town for town in TOWNS if town in request.claim), None)
    ids = request.citing(f"at {town} ")
    if not ids:
        return judgement("inconclusive")
    claimed, stated = (
        re.search(r"\d+", text)[0] for text in (request.claim, request.sentences[ids[0]])
    )
    if claimed == stated:
        return judgement("true", ids)
    problem = {"words": claimed, "kind": "contradicted", "sentences": ids, "correction": stated}
    return judgement("false", refuting=ids, problems=[problem])
