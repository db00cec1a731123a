"""Time this library and allennlp-models in one run, in turns, on the same sentences and threads.

Each side runs in a process of its own, so that its peak memory is its own. A row whose archive is
not given is left out.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack

from benchmarks import measuring
from lsgn_srl import formats

# Ours, and theirs. A reduced side runs in int8 on a CPU, and in half precision on a GPU.
ROWS = (
    ("lstm", "alternating_lstm"),
    ("pipeline", "srl"),
    ("pipeline_reduced", "srl"),
    ("span_graph", "srl"),
    ("span_graph_reduced", "srl"),
    ("bundled", "srl_bert_minilm"),
    ("bundled", "srl_bert_base"),
    ("bundled_reduced", "srl_bert_minilm"),
    ("bundled_reduced", "srl_bert_base"),
)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--pipeline", metavar="ARCHIVE")
    parser.add_argument("--span-graph", metavar="ARCHIVE")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--sentences", type=int, default=320, help="a round")
    parser.add_argument("--batch-size", type=int, default=64, help="allennlp-models'")
    parser.add_argument("--skip", nargs="+", default=[], metavar="SIDE")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    corpus = [sentence.words for sentence in formats.read(options.corpus)]
    size = options.rounds * options.sentences
    sample = [corpus[index * len(corpus) // size] for index in range(size)]
    skipped = {*options.skip, *(n for n in ("pipeline", "span_graph") if not vars(options)[n])}
    rows = [row for row in ROWS if skipped.isdisjoint(n.removesuffix("_reduced") for n in row)]

    with ExitStack() as stack:
        workers = {}
        for name in dict.fromkeys(name for row in rows for name in row):
            pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            workers[name] = stack.enter_context(pool)
            pool.submit(measuring.start, name, options, corpus).result()
        totals = {name: measuring.Totals() for name in workers}
        for turn in range(options.rounds):
            for name, worker in workers.items():
                totals[name] += worker.submit(
                    measuring.run, sample[turn :: options.rounds]
                ).result()
        rate = pool.submit(measuring.matmul_rate).result()

    print(f"{size} sentences on {options.device}; float32 matmul: {rate / 1e9:.0f} GFLOP/s\n")
    print(f"{'':20}{'sentences/s':>12}{'frames':>8}{'peak MB':>9}{'of matmul rate':>16}")
    for name, total in totals.items():
        speed, share = size / total.seconds, total.operations / total.seconds / rate
        print(f"{name:20}{speed:12.1f}{total.frames:8}{total.peak_bytes / 1e6:9.0f}{share:16.0%}")
    print()
    for ours, theirs in rows:
        print(f"{ours} / {theirs}: {totals[theirs].seconds / totals[ours].seconds:.1f} x")


if __name__ == "__main__":
    main()
