import gc
import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from lsgn_srl.commands.main import main
from tests import tiny
from tests.support import ARCHIVES, KINDS, own_logging

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # As `lsgn-srl` does, for the sake of imports.
# The models here are too small to gain from threads.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["TOKENIZERS_PARALLELISM"] = "false"
# Many tests start a Python, which would compile the whole package each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def temporary_folder(tmp_path_factory):
    """The system's temporary folder, for this process and all that it starts."""
    tmp_path_factory.getbasetemp()  # pytest's own folders stay outside, for a look at failures.
    # Its name is short, since Ray and Chromium put sockets there, whose paths have a limit.
    with tempfile.TemporaryDirectory(prefix="t") as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", folder)
        patch.setattr(tempfile, "tempdir", folder)
        yield Path(folder)


@pytest.fixture(autouse=True)
def nothing_is_left_behind(temporary_folder):
    """Whatever a test makes `tempfile` create, through our code or a library's, must be removed."""
    before = set(temporary_folder.glob("tmp*"))
    yield
    # A server that outlives the test drops a cancelled request only after its current step.
    deadline = time.monotonic() + 20
    while (left := set(temporary_folder.glob("tmp*")) - before) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not left, [str(path) for one in left for path in (one, *one.rglob("*"))][:10]


@pytest.fixture
def cli(capsys):
    """Runs `lsgn-srl` in this process, and expects the exit status `status`."""

    def run(*arguments, status=0):
        capsys.readouterr()
        with own_logging():
            outcome = Outcome(main([str(argument) for argument in arguments]), *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return run


@pytest.fixture
def refusal(cli):
    """The one line with which a command fails."""

    def run(*arguments):
        [line] = cli(*arguments, status=1).err.splitlines()
        return line

    return run


@pytest.fixture(params=KINDS)
def archive(request):
    return ARCHIVES / f"{request.param}.tar.gz"


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return tiny.write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, chromium_sandbox=os.getuid() != 0)
