"""An operator with a repository of their own, and an emulator to deploy it to."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import boto3

from devtools.emulator import Emulator
from devtools.shell import ROOT, TOOLS, fetch, free_port


class Operator:
    def __init__(self, checkout, emulator, target_folder):
        self.checkout, self.emulator = checkout, emulator
        self.env = os.environ | {"CARGO_TARGET_DIR": str(target_folder)}

    def git(self, *words):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        command = ["git", *author, "-c", "commit.gpgsign=false", *words]
        return subprocess.check_output(command, cwd=self.checkout, text=True).strip()

    def commit(self):
        self.git("commit", "--quiet", "--allow-empty", "--no-verify", "--message", "Change")
        return self.git("rev-parse", "HEAD")

    def run(self, script, *words, input=""):
        command = [self.checkout / script, *words]
        done = subprocess.run(command, env=self.env, input=input, capture_output=True, text=True)
        print(done.stdout, done.stderr[-4000:])
        return done

    def local(self, script, *words, input=""):
        place = ["--env", "local", "--port", str(self.emulator.port)]
        return self.run(script, *words, *place, input=input)

    def release(self, *words):
        # One quick step, since all of tests/run would run this test again.
        return self.local("infra/release", "deploy", *words, "--only-check", "shellcheck")

    def aws(self, service):
        return boto3.client(service, endpoint_url=self.emulator.endpoint)

    def stacks(self):
        return self.aws("cloudformation").describe_stacks()["Stacks"]

    def health(self):
        url = self.emulator.stack("tribunal").mcp_url
        return json.loads(fetch(url.removesuffix("mcp") + "health"))


@contextmanager
def new_operator(target_folder, folder):
    checkout = folder / "checkout"
    # The copies keep their times, so Cargo rebuilds only what a new commit must.
    built = (".git", "target", ".tools", ".*_cache", "__pycache__", ".aws-sam", "dist")
    unwanted = shutil.ignore_patterns(*built, ".releases", ".local-stack", ".deployments.json")
    shutil.copytree(ROOT, checkout, symlinks=True, ignore=unwanted)
    (checkout / ".tools").symlink_to(TOOLS)
    emulator = Emulator(free_port(), folder / "emulator")
    operator = Operator(checkout, emulator, target_folder)
    operator.git("init", "--quiet")
    operator.git("add", "--all")
    operator.commit()
    with emulator.start():
        yield operator
