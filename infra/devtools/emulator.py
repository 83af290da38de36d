"""ministack, the AWS emulator, and the deployment of the real template to it."""

import json
import shutil
import urllib.parse
import urllib.request
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from . import environment, tools, zips
from .shell import DIRECT, ROOT, TOOLS, Command, Problem, Server, fetch, output

PROGRAM = TOOLS / "ministack" / "bin" / "ministack"
BUCKET = "tribunal-packages"


@dataclass(frozen=True)
class Emulator:
    port: int
    folder: Path
    # ministack's default follows the machine's memory, and expects functions far larger than these.
    concurrency_quota: int = 1000

    @property
    def endpoint(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def env(self) -> dict[str, str]:
        return environment.for_emulator(self.endpoint)

    @property
    def command(self) -> Command:
        return [PROGRAM]

    @property
    def log(self) -> Path:
        return self.folder / "ministack.log"

    def start(self) -> Server:
        tools.ensure("ministack")
        scratch = self.folder / "tmp"
        scratch.mkdir(parents=True, exist_ok=True)
        env = self.env | {
            "BIND_HOST": "127.0.0.1",
            "GATEWAY_PORT": str(self.port),
            "IOT_MTLS_ENABLED": "0",
            "SFTP_ENABLED": "0",
            "LAMBDA_EXECUTOR": "local",
            "LAMBDA_ACCOUNT_CONCURRENCY": str(self.concurrency_quota),
            "TMPDIR": str(scratch),
        }
        return Server(self.command, env, self.log).wait_until(self.is_up)

    def is_up(self) -> bool:
        return fetch(f"{self.endpoint}/_ministack/health") is not None

    def package(self, binaries: Path) -> None:
        """Lays out the unchanged template, with a zip file in place of each function's source.

        Given folders, `sam deploy` would spend most of its time compressing them.
        """
        staged = self.folder / "package"
        shutil.rmtree(staged, ignore_errors=True)
        (staged / "infra").mkdir(parents=True)
        (staged / "functions").mkdir()
        for name in ("template.yaml", "infra/workflow.asl.json"):
            shutil.copy(ROOT / name, staged / name)
        for manifest in ROOT.glob("functions/*/Cargo.toml"):
            code = staged / "functions" / manifest.parent.name
            output(["strip", "-o", code, binaries / f"tribunal-{code.name}"])
            code.write_bytes(zips.packed({"bootstrap": code.read_bytes()}, zipfile.ZIP_DEFLATED))

    def deploy(self, name: str, parameters: Mapping[str, str]) -> "Stack":
        """Creates or updates a stack from what `package` laid out."""
        tools.ensure("sam")
        self._call("s3", "PUT", f"/{BUCKET}")
        command = [str(tools.BIN / "sam"), "deploy", "--stack-name", name, "--s3-bucket", BUCKET]
        command += ["--capabilities", "CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"]
        command += ["--no-confirm-changeset", "--no-fail-on-empty-changeset", "--no-progressbar"]
        # The smoke check would call the function URL, whose host is on the internet and not here.
        overrides = {"SmokeState": "DISABLED"}
        # For the same reason the stack's own page comes from an origin that it does not know.
        overrides |= {"AllowedOrigins": self.endpoint, **parameters}
        command += ["--parameter-overrides", *(f"{k}={_quoted(v)}" for k, v in overrides.items())]
        output(command, env=self.env | {"SAM_CLI_POLL_DELAY": "0.5"}, cwd=self.folder / "package")
        return self.stack(name)

    def stack(self, name: str) -> "Stack":
        query = urllib.parse.urlencode({"Action": "DescribeStacks", "StackName": name})
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        reply = ElementTree.fromstring(self._call("cloudformation", "POST", "/", query, form))
        outputs = {
            member.findtext("{*}OutputKey", ""): member.findtext("{*}OutputValue", "")
            for member in reply.iterfind(".//{*}Outputs/{*}member")
        }
        return Stack(self, name, outputs)

    def put_secret(self, secret: str, fields: Mapping[str, str]) -> None:
        body = json.dumps({"SecretId": secret, "SecretString": json.dumps(dict(fields))})
        headers = {
            "Content-Type": "application/x-amz-json-1.1",
            "X-Amz-Target": "secretsmanager.PutSecretValue",
        }
        self._call("secretsmanager", "POST", "/", body, headers)

    def _call(
        self,
        service: str,
        method: str,
        path: str,
        body: str = "",
        headers: Mapping[str, str] | None = None,
    ) -> bytes:
        # The emulator routes a request by the scope of its signature, and checks no signature.
        scope = f"local/20260101/{environment.REGION}/{service}/aws4_request"
        signed = {"Authorization": f"AWS4-HMAC-SHA256 Credential={scope}", **(headers or {})}
        request = urllib.request.Request(self.endpoint + path, body.encode(), signed, method=method)
        try:
            with DIRECT.open(request, timeout=120) as reply:
                return bytes(reply.read())
        except OSError as error:
            raise Problem(f"The emulator's {service} failed ({error}). See {self.log}.") from None


@dataclass(frozen=True)
class Stack:
    emulator: Emulator
    name: str
    outputs: Mapping[str, str]

    @property
    def mcp_url(self) -> str:
        """Where the emulator serves the stack's function URL."""
        url = urllib.parse.urlsplit(self.outputs["McpUrl"])
        return f"{self.emulator.endpoint}/_aws/lambda-url/{url.netloc.split('.')[0]}/mcp"

    def create_key(self, binaries: Path, owner: str) -> str:
        command = [str(binaries / "tribunal"), "keys", "create", "--owner", owner]
        table = ["--table", self.outputs["RecordsTableName"]]
        return output(command + table, env=self.emulator.env).strip()


def _quoted(value: str) -> str:
    """`sam` splits an override at spaces unless it is in double quotes."""
    return '"' + value.replace('"', '\\"') + '"'
