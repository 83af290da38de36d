"""Builds the command, finds it a model, and runs it on a sample draft or the given arguments."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from . import cargo, ollama
from .environment import PROVIDER_KEYS
from .shell import ROOT, run_script, say, wait

DRAFT = ROOT / "infra" / "sample" / "draft.md"
EVIDENCE = ROOT / "infra" / "sample" / "footbridge.md"

ROUTES = (
    "TRIBUNAL_MODEL",
    "N3RVERBERAGE_PROVIDER",
    "N3RVERBERAGE_DEFAULT_MODEL",
    "N3RVERBERAGE_DEFAULT_BASE_URL",
)
ABOUT = {"help", "--help", "-h", "--version", "-V"}
COMMANDS_WITH_MODELS = {"verify", "drafts", "batch", "review", "serve", "stdio", "eval", "doctor"}
OPTIONS_THAT_NEED_NONE = {"--help", "-h", "--model", "-m", "--provider", "--endpoint"}


def main() -> int:
    arguments = command_line(sys.argv[1:])
    tribunal = cargo.build("--locked", "--package", "tribunal") / "tribunal"
    settings = model_for(arguments)
    say(f"\n$ {shlex.join(['tribunal', *arguments])}\n")
    return _run(tribunal, arguments, settings)


def command_line(given: list[str]) -> list[str]:
    """Options without a command, such as --json, apply to the sample."""
    if given and (given[0] in ABOUT or not given[0].startswith("-")):
        return given
    # The sample is fiction, so a search could only add noise.
    draft, evidence = os.path.relpath(DRAFT), os.path.relpath(EVIDENCE)
    return ["verify", "--document", draft, "--evidence", evidence, "--no-search", *given]


def model_for(arguments: list[str]) -> dict[str, str]:
    """Gives the settings that must be added for the command to have a model."""
    options = {argument.partition("=")[0] for argument in arguments}
    if arguments[0] not in COMMANDS_WITH_MODELS or options & OPTIONS_THAT_NEED_NONE:
        return {}
    if chosen := [name for name in (*ROUTES, *PROVIDER_KEYS) if _setting(name)]:
        say(f"Using {', '.join(chosen)} from the environment.")
        return {}
    own_url = _setting("TRIBUNAL_LOCAL_URL") or _setting("TRIBUNAL_OLLAMA_URL")
    origin = own_url.rstrip("/").removesuffix("/v1") or ollama.usual_origin()
    if model := ollama.chat_model_at(origin):
        say(f"Using {model} from the Ollama at {origin}. TRIBUNAL_MODEL=local/NAME picks another.")
        return ollama.settings(origin, model)
    if own_url:
        say(f"Using the server at {origin}. TRIBUNAL_MODEL=local/NAME names its model.")
        return {}
    say("There is no provider key and no Ollama with a chat model, so the built-in judge is used.")
    return {"TRIBUNAL_MODEL": "builtin"}


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def _run(tribunal: Path, arguments: list[str], settings: dict[str, str]) -> int:
    status = wait(subprocess.Popen([tribunal, *arguments], env=os.environ | settings))
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    run_script(main)
