"""Every way in which users call the library, on a small and a large input, for several checkouts.

Each figure is the seconds of a whole process with its default settings, from its start to its end.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import lsgn_srl
from benchmarks.inputs import write_documents
from benchmarks.speed.startup import LSGN_SRL
from benchmarks.speed.turns import turn
from lsgn_srl import formats
from lsgn_srl.extraction.events.event import COLUMNS
from lsgn_srl.extraction.events.writers import TableWriter

_SENTENCES, _COPIES_TO_TRAIN_ON = 1_000, 10
_FILES = {
    "text": "word.txt",
    "PDF": "two-columns.pdf",
    "Word": "word.docx",
    "HTML": "page.html",
    "e-mail": "mail.eml",
    "a table": "requests.jsonl",
}
_LINES = "import sys; lines = open(sys.argv[1], encoding='utf-8').read().splitlines()\n"
_PROGRAMS = {
    "`lsgn_srl.load`": "import lsgn_srl; list(lsgn_srl.load().stream(lines))",
    "The spaCy component": """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("lsgn_srl")
list(nlp.pipe(lines))""",
    "AllenNLP's predictor": """
import lsgn_srl.bundled
from allennlp.predictors import Predictor
predictor = Predictor.from_path(lsgn_srl.bundled.ENGLISH)
predictor.predict_batch_json([{"sentence": line} for line in lines])""",
    "The server, with one request": f"""
import httpx, subprocess
with subprocess.Popen({[*LSGN_SRL, "serve", "--port", "0"]}, stderr=subprocess.PIPE) as server:
    url = server.stderr.readline().decode().split()[3] + "label"
    body = [{{"sentence": line}} for line in lines]
    reply = httpx.post(url, json=body, timeout=600, trust_env=False)
    server.terminate()
reply.raise_for_status()""",
}
Door = tuple[str, list[object], dict[str, str]]


def _doors(folder: Path, sentences: list[str], events: Path, corpus: list[Path]) -> Iterator[Door]:
    """Writes one size's inputs, and yields each door's name, command and environment."""
    write_documents(sentences, folder)
    lines, table = folder / "lines.txt", folder / "out.csv"
    lines.write_text("\n".join(sentences), "utf-8")
    (folder / "requests.jsonl").write_text("\n".join(json.dumps({"text": s}) for s in sentences))
    yield "`label`", [*LSGN_SRL, "label", lines], {}
    for kind, name in _FILES.items():
        yield f"`extract` on {kind}", [*LSGN_SRL, "extract", folder / name, "-o", table], {}
    for name, program in _PROGRAMS.items():
        yield name, [sys.executable, "-c", _LINES + program, lines], {}
    yield "`find`", [*LSGN_SRL, "find", events, "--where", "who=Congress"], {}
    yield "`count`", [*LSGN_SRL, "count", events, "--top", 20], {}
    yield "`score`", [*LSGN_SRL, "score", corpus[0], corpus[0]], {}
    changes = {"trainer.num_epochs": 1, "data_loader.batches_per_epoch": 1}
    changes |= {"train_data_path": [*map(str, corpus)]}
    config, run = "training_configs/span_graph/tiny.jsonnet", folder / "run"
    variables = dict.fromkeys(("SRL_TRAIN", "SRL_DEV"), "fixtures/corpora/propbank.gold_conll")
    command = [*LSGN_SRL, "train", config, "-s", run, "-f", "-o", json.dumps(changes)]
    yield "`train`, for one batch", command, variables


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed.doors", description=__doc__)
    parser.add_argument("text", type=Path, help="one sentence a line")
    parser.add_argument("events", type=Path, help="a large table that extract wrote")
    parser.add_argument("corpus", type=Path, help="a corpus to score, and ten times to train on")
    parser.add_argument("checkouts", nargs="+")
    parser.add_argument("--only", default="", help="the doors whose names hold this text")
    options = parser.parse_args()
    plain = (line for line in options.text.read_text("utf-8").splitlines() if line.isascii())
    sentences = list(islice(plain, _SENTENCES))
    events, corpus = options.events.resolve(), options.corpus.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        few_events, one_sentence = Path(scratch, "few.parquet"), Path(scratch, "one.gold_conll")
        TableWriter(COLUMNS["events"], "parquet").write(
            islice(lsgn_srl.find(events), 10), few_events
        )
        formats.write(islice(formats.read(corpus), 1), one_sentence, "propbank")
        small = _doors(Path(scratch, "small"), sentences[:1], few_events, [one_sentence])
        large = _doors(Path(scratch, "large"), sentences, events, [corpus] * _COPIES_TO_TRAIN_ON)
        print(
            "| Door |",
            " | ".join(f"{c}, {s}" for s in ("small", "large") for c in options.checkouts),
        )
        for sizes in zip(small, large, strict=True):
            if options.only not in sizes[0][0]:
                continue
            turns = (
                turn(c, command, None, own) for _, command, own in sizes for c in options.checkouts
            )
            print(
                f"| {sizes[0][0]} |", " | ".join(f"{t.seconds:.1f}" for t in turns), "|", flush=True
            )


if __name__ == "__main__":
    main()
