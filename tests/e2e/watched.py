"""A stack whose functions reach AWS through a recorder, and whose workflow runs in moto.

ministack enforces no IAM, and reads the States Language loosely. moto reads it strictly.
"""

import http.client
import json
import threading
import time
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import boto3
import psutil

import family
from deployments import DeployedStack
from devtools import environment, tools
from devtools.emulator import Emulator
from devtools.shell import DIRECT, Server, fetch, free_port


@dataclass
class AwsCall:
    function: str
    target: str
    body: dict
    reply: bytes = b""
    answered: float = 0


@contextmanager
def watched_stack(binaries, fakes, folder):
    tools.ensure("moto")
    moto_port = free_port()
    with (
        recorded_stack(binaries, fakes, folder, moto_port) as stack,
        _moto(moto_port, stack.emulator, folder),
    ):
        _move_workflow(stack, moto_port)
        yield stack


@contextmanager
def recorded_stack(binaries, fakes, folder, workflow_port=None):
    emulator = Emulator(free_port(), folder)
    with ExitStack() as running:
        recorder = running.enter_context(Recorder(emulator.port, workflow_port or emulator.port))
        running.callback(recorder.shutdown)

        class Diverted(Emulator):
            """ministack hands its own AWS_ENDPOINT_URL to every function."""

            @property
            def env(self):
                return environment.for_emulator(f"http://127.0.0.1:{recorder.server_port}")

        recorder.pid = running.enter_context(Diverted(emulator.port, folder).start()).process.pid
        stack = DeployedStack(emulator, recorder.pid, binaries, fakes)
        stack.calls = recorder.calls
        yield stack


def _moto(port, emulator, folder):
    # moto sends its Task states to MOTO_PORT.
    env = emulator.env | {"MOTO_PORT": str(emulator.port), "MOTO_ACCOUNT_ID": "000000000000"}
    command = [tools.BIN / "moto_server", "--host", "127.0.0.1", "--port", str(port)]
    server = Server(command, env, folder / "moto.log")
    config = f"http://127.0.0.1:{port}/moto-api/config"
    server.wait_until(lambda: fetch(config) is not None)
    strict = json.dumps({"stepfunctions": {"execute_state_machine": True}}).encode()
    DIRECT.open(_json_post(config, strict)).close()
    return server


def _json_post(url, body):
    return urllib.request.Request(url, body, {"Content-Type": "application/json"})


def _move_workflow(stack, port):
    arn = stack.outputs["WorkflowArn"]
    stack.workflow = stack.aws("stepfunctions").describe_state_machine(stateMachineArn=arn)
    moto = boto3.client("stepfunctions", endpoint_url=f"http://127.0.0.1:{port}")
    made = moto.create_state_machine(
        **{field: stack.workflow[field] for field in ("name", "definition", "roleArn")}
    )
    assert made["stateMachineArn"] == arn
    stack._clients["stepfunctions"] = moto


class Recorder(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, emulator_port, workflow_port):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.emulator_port, self.workflow_port = emulator_port, workflow_port
        self.pid, self.calls = None, []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def function_at(self, port):
        for process, connection in family.connections(self.pid):
            # Two connections to different servers can share a local port.
            is_to_here = connection.raddr and connection.raddr.port == self.server_port
            if process.pid != self.pid and connection.laddr.port == port and is_to_here:
                with suppress(psutil.Error, OSError, KeyError):
                    return process.environ()["AWS_LAMBDA_FUNCTION_NAME"]
        return "unidentified"


class Forwarder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    function = None

    def handle(self):
        # A function that was crashed has hung up.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        target = self.headers.get("X-Amz-Target", self.path)
        self.function = self.function or self.server.function_at(self.client_address[1])
        call = AwsCall(self.function, target, json.loads(body))
        self.server.calls.append(call)
        is_workflow = target.startswith("AWSStepFunctions.")
        port = self.server.workflow_port if is_workflow else self.server.emulator_port
        onward = http.client.HTTPConnection("127.0.0.1", port)
        onward.request("POST", self.path, body, dict(self.headers))
        reply = onward.getresponse()
        content = reply.read()
        call.reply, call.answered = content, time.perf_counter()
        onward.close()
        self.send_response(reply.status)
        for name, value in reply.getheaders():
            if name.lower().startswith(("x-amz", "content-type")):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
