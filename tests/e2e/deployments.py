"""The places where Tribunal runs under test, and what can be seen of each from outside."""

import hashlib
import json
import secrets
import signal
from contextlib import ExitStack, contextmanager

import boto3
import psutil
from botocore.config import Config

import family
from caller import Caller, eventually
from devtools import environment, tools
from devtools.shell import ROOT, Server, fetch, free_port
from fakes import SOURCES

MODEL = "openai/test-model"
OPERATOR_KEY = "sk-proj-operator0f3a9c1d7be2"
STAGE_SECONDS = 30
RATE_LIMIT = 50


def digest(run_id):
    """What storage, logs and the workflow call a run."""
    return hashlib.sha256(run_id.encode()).hexdigest()[:32]


@contextmanager
def serving(command, fakes, folder, **settings):
    """Runs a server in one process. Its command ends with the option that takes the address."""
    address = f"127.0.0.1:{free_port()}"
    env = environment.without_accounts() | fakes.settings
    env |= {
        "TRIBUNAL_MODEL": MODEL,
        "OPENAI_API_KEY": OPERATOR_KEY,
        "TRIBUNAL_SOURCES": SOURCES,
        "TRIBUNAL_RATE_LIMIT": "1000",
        "TRIBUNAL_DATA_DIR": str(folder),
    }
    with Server([*command, address], env | settings, folder / "server.log") as server:
        server.wait_until(lambda: fetch(f"http://{address}/health") is not None)
        yield Caller(f"http://{address}/mcp")


class DeployedStack:
    def __init__(self, emulator, pid, binaries, fakes):
        self.emulator, self.pid, self.binaries = emulator, pid, binaries
        emulator.package(binaries)
        # `Anonymous` keeps its default, which the tests rely on and check.
        parameters = {
            "Model": MODEL,
            "Sources": SOURCES,
            "RateLimit": str(RATE_LIMIT),
            "StageTimeoutSeconds": str(STAGE_SECONDS),
            "ExtraSettings": " ".join(f"{k}={v}" for k, v in fakes.settings.items()),
        }
        self._stack = emulator.deploy("tribunal", parameters)
        self._clients = {}
        self.outputs = self._stack.outputs
        self.anonymous = Caller(self._stack.mcp_url)
        self.set_operator_key(OPERATOR_KEY)
        listed = self.aws("cloudformation").describe_stack_resources(StackName="tribunal")
        self.functions = {
            resource["LogicalResourceId"]: resource["PhysicalResourceId"]
            for resource in listed["StackResources"]
            if resource["ResourceType"] == "AWS::Lambda::Function"
        }

    def aws(self, service):
        if service not in self._clients:
            self._clients[service] = boto3.client(
                service,
                endpoint_url=self.emulator.endpoint,
                region_name=environment.REGION,
                aws_access_key_id="local",
                aws_secret_access_key="local",
                config=Config(inject_host_prefix=False),
            )
        return self._clients[service]

    def new_key(self):
        return self._stack.create_key(self.binaries, f"owner-{secrets.token_hex(4)}")

    def new_owner(self):
        return self.anonymous.with_key(self.new_key())

    def set_operator_key(self, key):
        self.emulator.put_secret(self.outputs["ModelKeysSecret"], {"OPENAI_API_KEY": key})

    def configuration(self, function):
        return self.aws("lambda").get_function_configuration(FunctionName=self.functions[function])

    def execution(self, run_id):
        machine = self.outputs["WorkflowArn"].replace(":stateMachine:", ":execution:")
        arn = f"{machine}:{digest(run_id)}"
        return self.aws("stepfunctions").describe_execution(executionArn=arn)

    def history(self, run_id):
        """The events of a run's execution, once that has ended."""
        eventually(lambda: self.execution(run_id)["status"] != "RUNNING", "the execution to end")
        arn = self.execution(run_id)["executionArn"]
        return self._all("stepfunctions", "get_execution_history", "events", executionArn=arn)

    def invoked(self, run_id):
        """The logical ids of the functions that a run's execution called, in order."""
        scheduled = [e for e in self.history(run_id) if e["type"].endswith("Scheduled")]
        texts = [json.dumps(event, default=str) for event in scheduled]
        return [id for text in texts for id, name in self.functions.items() if name in text]

    def items(self, table):
        return self._all("dynamodb", "scan", "Items", TableName=self.outputs[f"{table}TableName"])

    def sealed_parts(self, run_id):
        """The binary attributes of a run's items."""
        items = [item for item in self.items("Runs") if digest(run_id) in repr(item)]
        return [value["B"] for item in items for value in item.values() if "B" in value]

    def log(self, function):
        default = {"LogGroup": f"/aws/lambda/{self.functions[function]}"}
        group = (default | self.configuration(function).get("LoggingConfig", {}))["LogGroup"]
        events = self._all("logs", "filter_log_events", "events", logGroupName=group)
        return "\n".join(event["message"] for event in events)

    def crash(self, request, reply):
        """A script for the fakes that kills the function which sent the request."""
        self._sender(request).send_signal(signal.SIGKILL)
        return reply

    @contextmanager
    def broken(self, function):
        """Meanwhile it fails each event, since it cannot find its table."""
        sound = self.configuration(function)["Environment"]["Variables"]

        def configure(variables):
            self.aws("lambda").update_function_configuration(
                FunctionName=self.functions[function], Environment={"Variables": variables}
            )

        configure(sound | {"TRIBUNAL_RUNS_TABLE": ""})
        try:
            yield
        finally:
            configure(sound)

    def freeze(self, request, reply):
        """Like `crash`, but the function stays frozen until Lambda's time limit ends it."""
        self._sender(request).send_signal(signal.SIGSTOP)
        return reply

    def _sender(self, request):
        for process, connection in family.connections(self.pid):
            if process.pid != self.pid and connection.laddr.port == request.peer_port:
                return process
        raise AssertionError("none of the emulator's functions sent this request")

    def _all(self, service, operation, field, **arguments):
        pages = self.aws(service).get_paginator(operation).paginate(**arguments)
        return [entry for page in pages for entry in page[field]]


@contextmanager
def streaming_ingress(stack, folder, instances=1):
    """More instances of the stack's ingress, behind the one local function URL that streams.

    A request waits there until an instance is free. Each instance logs to ingress-N.log.
    """
    port = free_port()
    env = stack.emulator.env | {"PATH": tools.search_path()}
    watch = [tools.BIN / "cargo-lambda", "lambda", "watch", "--only-lambda-apis"]
    watch += ["--invoke-address", "127.0.0.1", "--invoke-port", str(port)]
    watch += ["--manifest-path", ROOT / "Cargo.toml"]
    function = stack.configuration("IngressFunction")["Environment"]["Variables"] | {
        "AWS_LAMBDA_RUNTIME_API": f"http://127.0.0.1:{port}/.rt/tribunal-ingress",
        "AWS_LAMBDA_FUNCTION_NAME": "tribunal-ingress",
        "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": "256",
        "AWS_LAMBDA_FUNCTION_VERSION": "1",
    }
    origin = f"http://127.0.0.1:{port}/lambda-url/tribunal-ingress"
    with ExitStack() as running:
        front = running.enter_context(Server(watch, env, folder / "watch.log"))
        front.wait_until(lambda: _listens(front))
        # When a client hangs up, cargo-lambda drops the runtime's connection, and that exits.
        # Lambda would start another, so this loop does.
        binary = stack.binaries / "tribunal-ingress"
        loop = ["sh", "-c", 'while :; do "$0"; sleep 0.1; done', binary]
        for number in range(instances):
            log = folder / f"ingress-{number}.log"
            ingress = running.enter_context(Server(loop, env | function, log))
        ingress.wait_until(lambda: fetch(f"{origin}/health") is not None)
        yield Caller(f"{origin}/mcp")


def _listens(server):
    held = family.connections(server.process.pid)
    return any(connection.status == psutil.CONN_LISTEN for _, connection in held)
