"""What the end-to-end and browser tests share."""

import os
from pathlib import Path

import pytest

from devtools import cargo
from fakes import Fakes


@pytest.fixture(scope="session")
def binaries():
    if given := os.environ.get("TRIBUNAL_BIN_DIR"):
        yield Path(given).resolve()
    else:
        with cargo.everything_set_aside() as folder:
            yield folder


@pytest.fixture(scope="session")
def fakes():
    with Fakes() as server:
        yield server
        server.shutdown()
