"""Work that is spread over processes gives what one process gives, and ends cleanly."""

import os
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import pandas
import psutil
import pytest

import lsgn_srl
from lsgn_srl.labelling import cores, sections, workers
from lsgn_srl.labelling.settings import Settings
from tests.support import EXPORT, LSGN_SRL, REQUESTS, ROOT, run

TEXTS = (ROOT / "lsgn_srl/bundled/other_text.txt").read_text("utf-8").splitlines()


@pytest.fixture
def started(monkeypatch):
    """The settings of each worker that starts. Inputs count as large very soon."""
    found, start = [], workers._Worker.__init__
    monkeypatch.setattr(workers, "_BEFORE_PROCESSES", 1_000)
    monkeypatch.setattr(workers, "_CHUNK", 1_000)
    monkeypatch.setattr(workers, "models_that_fit", lambda: 2)
    monkeypatch.setattr(
        workers._Worker, "__init__", lambda *given: found.append(given[2]) or start(*given)
    )
    return found


def test_with_many_cores_only_a_large_input_goes_to_as_many_processes_as_fit(started):
    many = lsgn_srl.Extractor(threads=6)
    assert list(many.from_texts(TEXTS[:5])) and not started
    assert list(many.from_texts(TEXTS)) == list(lsgn_srl.Extractor(threads=1).from_texts(TEXTS))
    assert [settings.threads for settings in started] == [3, 3]


def test_a_stream_keeps_its_order_and_its_errors(started):
    texts = [*TEXTS[:60], None, *TEXTS[60:]]
    one, many = (
        list(lsgn_srl.load(EXPORT, threads=n).stream(texts, errors="yield")) for n in (1, 5)
    )
    assert str(many.pop(60)) == str(one.pop(60)) and many == one and started


@pytest.mark.parametrize("format", ["json", "conll2012"])
def test_label_answers_and_complains_alike(format, started, cli, tmp_path):
    (tmp_path / "in.jsonl").write_text((REQUESTS.read_text() + "{\n") * 8)
    command = "label", tmp_path / "in.jsonl", "--model", EXPORT, "--to", format
    assert cli(*command, "--workers", 2, status=1) == cli(*command, status=1)
    assert len(started) == 2


def test_a_long_document_keeps_its_sentences_numbers(started, cli, tmp_path):
    filler = "\n\n".join([f"Lena sold the boat. {'x' * 5000}"] * (sections.CHARACTERS // 2000))
    (tmp_path / "a.txt").write_text(filler + "\n\n" + "word " * 2001)
    command = "extract", tmp_path / "a.txt", "--model", EXPORT
    assert cli(*command, "--workers", 2, status=1) == cli(*command, status=1)
    assert len(started) == 2


def test_a_script_without_a_guard_runs_once(tmp_path):
    (tmp_path / "script.py").write_text(
        "import lsgn_srl\nlsgn_srl.labelling.workers._BEFORE_PROCESSES = 1\nprint('begun')\n"
        "print(len(list(lsgn_srl.Extractor(threads=5).from_texts(['Lena left.'] * 3))))"
    )
    done = run([sys.executable, tmp_path / "script.py"])
    assert (done.stdout, done.stderr) == ("begun\n3\n", "")


def test_workers_take_the_gpus_in_turn():
    backend = SimpleNamespace(name="torch", gpus=2)
    for device, expected in ("cuda", [0, 1, 0]), ("cuda:1", [1, 1, 1]):
        engine = SimpleNamespace(settings=Settings(device=device), backend=backend)
        found = [settings.device for settings in workers._settings_of_workers(engine, 3, 1)]
        assert found == [f"cuda:{number}" for number in expected]


def test_a_containers_memory_limits_the_processes(tmp_path, monkeypatch):
    monkeypatch.setattr(cores, "_CONTAINERS_MEMORY", tmp_path / "memory.max")
    monkeypatch.setattr("resource.getrusage", lambda _: SimpleNamespace(ru_maxrss=1))
    for limit, expected in ("1000000000", 0), ("2500000000", 2):
        (tmp_path / "memory.max").write_text(limit)
        assert cores.models_that_fit() == expected


def _fill_the_disk(engine, items):
    yield "written"
    with open("/dev/full", "w") as full:
        full.write("more")


def test_a_workers_full_disk_is_the_callers_error():
    results = workers.spread(lsgn_srl.load(EXPORT).engine, _fill_the_disk, ["a"], len, 1)
    assert next(results) == "written"
    with pytest.raises(OSError, match="No space left"):
        next(results)


@pytest.mark.parametrize("victim", ["a worker", "ctrl-c"])
def test_a_job_ends_cleanly(victim, tmp_path):
    def heed_ctrl_c():  # A shell has its background jobs ignore it.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    (tmp_path / "in.txt").write_text("\n".join(TEXTS * 300))
    command = [*LSGN_SRL, "label", tmp_path / "in.txt", "-o", tmp_path / "out", "--workers", "2"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed_ctrl_c
    ) as job:
        while len(children := psutil.Process(job.pid).children()) < 2:
            assert job.poll() is None
            time.sleep(0.05)
        children[0].kill() if victim == "a worker" else os.killpg(job.pid, signal.SIGINT)
        messages = job.communicate(timeout=100)[1]
    if victim == "a worker":
        assert job.returncode == 1 and messages.startswith("lsgn-srl: a worker stopped")
        assert len(messages.splitlines()) == 1
    else:
        assert (job.returncode, messages) == (130, "")
    assert not any(child.is_running() for child in children)
    assert os.listdir(tmp_path) == ["in.txt"]


def test_a_job_that_is_killed_and_run_again_loses_and_doubles_nothing(tmp_path):
    # Long words make many parts of few sentences.
    texts = [f"Lena sold the boat. {'x' * 5000}{number}" for number in range(300)]
    pandas.DataFrame({"text": texts, "id": range(len(texts))}).to_parquet(tmp_path / "in.parquet")
    out = tmp_path / "out"
    command = [
        *LSGN_SRL,
        "extract",
        tmp_path / "in.parquet",
        "--id-column",
        "id",
        "--model",
        EXPORT,
    ]
    # A process that is killed cannot remove the model that it was unpacking.
    apart = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        [*command, "-o", out, "--workers", "2"], start_new_session=True, env=apart
    ) as process:
        deadline = time.monotonic() + 180
        while not list(out.glob("part-*")):
            if time.monotonic() > deadline:
                process.kill()
            assert process.poll() is None
            time.sleep(0.01)
        started = psutil.Process(process.pid).children(recursive=True)
        os.kill(process.pid, signal.SIGKILL)
    _, alive = psutil.wait_procs(started, timeout=20)
    assert not [left for left in alive if left.status() != psutil.STATUS_ZOMBIE]
    assert len(list(out.glob("part-*"))) < 15
    assert "were done already" in run([*command, "-o", out, "--workers", "2"]).stderr
    expected = list(lsgn_srl.Extractor(EXPORT).from_texts(texts))
    found = pandas.read_parquet(out)[["id", "sentence_index", "predicate"]].values.tolist()
    assert found == [[row["id"], row["sentence_index"], row["predicate"]] for row in expected]
    assert len(found) >= len(texts) and not list(out.rglob(".partial-*"))
