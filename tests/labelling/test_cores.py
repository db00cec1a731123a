"""Batches side by side give what one thread gives."""

import sys
import threading

import pytest

import lsgn_srl
from lsgn_srl.labelling import cores, engine
from tests.support import EXPORT, REQUESTS, ROOT, run

TEXTS = (ROOT / "lsgn_srl/bundled/other_text.txt").read_text("utf-8").splitlines()


@pytest.fixture(autouse=True)
def small_windows(monkeypatch):
    monkeypatch.setattr(engine, "_WINDOW_TOKENS", 1)


def test_rows_do_not_depend_on_the_threads():
    one, three = ([*lsgn_srl.Extractor(threads=n).from_texts(TEXTS)] for n in (1, 3))
    assert one == three and len(one) > len(TEXTS)


def test_a_pause_is_answered_at_once_and_a_stream_that_is_left_stops_its_threads():
    opened, before = lsgn_srl.load(EXPORT, threads=2).engine, threading.active_count()

    def jobs():
        yield from (opened.job({"sentence": text}) for text in TEXTS)
        yield None
        raise AssertionError("it read on, with answers still owed")

    answers = opened.run(jobs())
    assert [next(answers)[1][0].typed_text for _ in TEXTS] == TEXTS
    assert threading.active_count() > before
    answers.close()
    assert threading.active_count() == before


def test_a_containers_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(cores, "_CONTAINERS_LIMIT", tmp_path / "cpu.max")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64))
    for limit, expected in ("max 100000", 64), ("250000 100000", 3):
        (tmp_path / "cpu.max").write_text(limit)
        assert cores.usable_cores() == expected


@pytest.mark.parametrize(("call", "has_torch"), [("main()", False), ("main(sys.argv[1:])", True)])
def test_the_command_starts_without_torch_and_a_hosts_spacy_keeps_it(call, has_torch):
    code = "import sys; from lsgn_srl.commands.main import main\n"
    code += f"{call}; print('torch' in sys.modules)"
    assert run([sys.executable, "-c", code, "label", REQUESTS]).stdout.endswith(f"{has_torch}\n")
