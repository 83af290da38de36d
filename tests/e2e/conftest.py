import os
import signal

import pytest

from deployments import DeployedStack, serving, streaming_ingress
from devtools import cargo, environment
from devtools.emulator import Emulator
from devtools.shell import free_port
from terminal import Terminal, by_figures

# Being told to end must stop the emulator and the servers, as Ctrl-C does.
signal.signal(signal.SIGTERM, signal.default_int_handler)

# Each builds other binaries in Cargo's target folder, so only one can run at a time.
IN_THE_TARGET_FOLDER = {"test_deploy", "test_manual", "test_package", "test_release"}
# These start first, so that none is left running alone at the end.
LONGEST = {"target", "test_strict"}


def group_of(test):
    """A group runs in order in one process, since a file's tests may share a stack."""
    return "target" if test.path.stem in IN_THE_TARGET_FOLDER else test.path.stem


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda test: group_of(test) not in LONGEST)
    for test in items:
        test.add_marker(pytest.mark.xdist_group(group_of(test)))


@pytest.fixture(scope="session", autouse=True)
def no_accounts(binaries):
    """Under bare pytest too, no client library may find the developer's AWS account."""
    safe = environment.without_accounts()
    os.environ.clear()
    os.environ.update(safe)


@pytest.fixture(scope="session")
def target_folder():
    """Lent to the tests that build, which would take far longer in an empty one."""
    yield cargo.target_folder()
    # No binary of another commit, or with fewer features, stays behind.
    cargo.build_everything()


@pytest.fixture
def case(fakes):
    case = fakes.new_case()
    yield case
    case.close()


@pytest.fixture(scope="session")
def embedded(binaries, fakes, tmp_path_factory):
    command = [binaries / "tribunal", "serve", "--listen"]
    with serving(command, fakes, tmp_path_factory.mktemp("serve")) as caller:
        yield caller


@pytest.fixture(scope="session")
def stack(binaries, fakes, tmp_path_factory):
    emulator = Emulator(free_port(), tmp_path_factory.mktemp("stack"))
    with emulator.start() as server:
        yield DeployedStack(emulator, server.process.pid, binaries, fakes)


@pytest.fixture
def owner(stack):
    """A new owner on the stack, with a rate limit and a history of their own."""
    return stack.new_owner()


@pytest.fixture(scope="session")
def streaming(stack, tmp_path_factory):
    with streaming_ingress(stack, tmp_path_factory.mktemp("streaming")) as caller:
        yield caller


@pytest.fixture(params=["embedded", "stack"])
def anywhere(request):
    """A caller of each runner in turn."""
    return request.getfixturevalue("embedded" if request.param == "embedded" else "owner")


@pytest.fixture
def counting(case, fakes, monkeypatch):
    """A case that answers every request, and judges by figures."""
    monkeypatch.setattr(fakes, "case_in", lambda _: case)
    case.script["judge"] = by_figures
    return case


@pytest.fixture
def terminal(binaries, fakes, counting, tmp_path):
    return Terminal.beside(fakes, binaries, tmp_path)
