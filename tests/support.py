"""Paths and small builders that the tests share."""

import json
import logging
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from hypothesis import strategies as st

from lsgn_srl import Argument, Frame, Sentence

ROOT = Path(__file__).parents[1]
CONFIGS = ROOT / "training_configs"
CORPORA = ROOT / "fixtures" / "corpora"
GOLD = CORPORA / "propbank.gold_conll"
REQUESTS = ROOT / "fixtures" / "requests.jsonl"
ARCHIVES = ROOT / "fixtures" / "archives" / "format_1"
KINDS = ("span_graph", "bio_tagger", "predicate_detector", "ensemble", "pipeline")
SPAN_GRAPH, TAGGER, DETECTOR, ENSEMBLE, PIPELINE = (ARCHIVES / f"{k}.tar.gz" for k in KINDS)
EXPORT = ARCHIVES.with_name("export_1") / "span_graph.tar.gz"
EXPORT_2 = ARCHIVES.with_name("export_2") / "span_graph.tar.gz"
EXPORT_3 = ARCHIVES.with_name("export_3") / "span_graph.tar.gz"
EXPORT_4 = ARCHIVES.with_name("export_4") / "span_graph.tar.gz"
CLAIMS = ROOT / "fixtures" / "claims.jsonl"
NAMES = ROOT / "fixtures" / "names.txt"
TREES = ROOT / "fixtures" / "trees.conllu"
LSGN_SRL = [sys.executable, "-c", "from lsgn_srl.commands.main import main; exit(main())"]
ROLES = ("ARG0", "ARG1", "ARGM-TMP", "C-ARG1", "R-ARG0")
ODD_WORDS = st.sampled_from(["a", "#", "-", "*", "café", "|||", "(V*)", "7", "x\u00a0y"])


def spans(text):
    """`"A0:0-2 A1:3-4"` as arguments, with half-open spans."""
    return tuple(Argument(r, int(a), int(b)) for r, a, b in re.findall(r"(\S+):(\d+)-(\d+)", text))


def frame(predicate, text=""):
    return Frame.bare(predicate, arguments=spans(text))


def sentence(text, *frames):
    return Sentence(tuple(text.split()), frames)


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def write_json_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def without_scores(value):
    if isinstance(value, dict):
        return {key: without_scores(item) for key, item in value.items() if key != "score"}
    return [without_scores(item) for item in value] if isinstance(value, list) else value


def run(command, **settings):
    command = [str(part) for part in command]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=400, **settings)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done


@contextmanager
def own_logging():
    """AllenNLP's commands take over the root logger and the exception hook."""
    root = logging.getLogger()
    before = root.handlers[:], root.level, sys.excepthook
    try:
        yield
    finally:
        root.handlers, level, sys.excepthook = before
        root.setLevel(level)
        logging.getLogger("allennlp").setLevel(logging.NOTSET)


@st.composite
def flat_spans(draw, length, predicate=-1, roles=ROLES):
    """Spans that overlap neither each other nor the predicate."""
    found, start = [], 0
    while start < length:
        end = min(length, start + draw(st.integers(1, 3)))
        role = draw(st.sampled_from((None, *roles)))
        if role and not start <= predicate < end:
            found.append(Argument(role, start, end))
        start = end
    return tuple(found)


@st.composite
def sentences(draw, words=ODD_WORDS):
    tokens = ("The", *draw(st.lists(words, max_size=7)))
    predicates = sorted(draw(st.sets(st.integers(0, len(tokens) - 1), max_size=3)))
    frames = (Frame.bare(p, arguments=draw(flat_spans(len(tokens), p))) for p in predicates)
    return Sentence(tokens, tuple(frames))
