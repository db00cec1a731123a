"""Time this library and allennlp-models in one run, in turns, on the same sentences and threads.

Each side runs in a process of its own, and our models run at their default settings.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack

import lsgn_srl
from benchmarks.speed import measuring
from benchmarks.speed.sides import PEERS, TRAINING_SIDES, training_batches
from benchmarks.speed.startup import LSGN_SRL, first_answer_seconds
from lsgn_srl import formats
from lsgn_srl.scoring import score
from lsgn_srl.structures.example import Example

_LATENCY_SENTENCES = 20


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.peers", description=__doc__)
    add = parser.add_argument
    add("corpus")
    add("--model", metavar="NAME=PATH", action="append", default=[], help="a further side of ours")
    add("--device", default="cpu")
    add("--threads", type=int, default=1)
    add("--rounds", type=int, default=2)
    add("--sentences", type=int, default=320, help="a round")
    add("--batch-size", type=int, default=64, help="allennlp-models'")
    add("--skip", nargs="+", default=[], metavar="SIDE")
    add("--plot", metavar="FILE", help="score our sides on the whole corpus; plot F1 against speed")
    options = parser.parse_args()
    options.models = {"fast": "fast", "accurate": "accurate"}
    options.models |= dict(item.split("=", 1) for item in options.model)
    return options


def plot(options: argparse.Namespace, speeds: dict[str, float]) -> None:
    from matplotlib.figure import Figure

    gold = list(formats.read(options.corpus))
    axes = Figure(figsize=(6, 3.6), layout="constrained").subplots()
    for name, speed in speeds.items():
        if name in options.models:
            engine = lsgn_srl.load(options.models[name], options.device).engine
            f1 = 100 * score(gold, engine.label([Example(item) for item in gold])).overall.f1
            print(f"{name}: F1 {f1:.2f}")
            axes.scatter(speed, f1, label=name)
        elif name in PEERS:  # They are untrained, so only their speed is known.
            axes.axvline(speed, color="grey", linestyle=":" if name == "srl" else "--", label=name)
    axes.set(xscale="log", xlabel="sentences a second", ylabel="F1, end to end")
    axes.margins(0.15)
    axes.legend()
    axes.figure.savefig(options.plot, dpi=110)


def main() -> None:
    options = parse_options()
    corpus = [sentence.words for sentence in formats.read(options.corpus)]
    size = options.rounds * options.sentences
    sample = [corpus[index * len(corpus) // size] for index in range(size)]
    batches = training_batches(corpus, size)
    names = [n for n in (*TRAINING_SIDES, *options.models, *PEERS) if n not in options.skip]

    with ExitStack() as stack:
        pools = {}
        for name in names:
            pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
            pools[name] = stack.enter_context(pool)
            pool.submit(measuring.start, name, options, corpus).result()
        totals = dict.fromkeys(names, measuring.Totals())
        for turn in range(options.rounds):
            batched = [words for batch in batches[turn :: options.rounds] for words in batch]
            for name in names:
                trains = name in TRAINING_SIDES
                work = batched if trains else sample[turn :: options.rounds], trains
                totals[name] += pools[name].submit(measuring.run, *work).result()
        few = sample[:: max(1, size // _LATENCY_SENTENCES)]
        labelling = [name for name in names if name not in TRAINING_SIDES]
        latencies = {
            name: pools[name].submit(measuring.latency, few).result() for name in labelling
        }
        rate = pool.submit(measuring.matmul_rate).result()

    speeds = {name: size / total.seconds for name, total in totals.items()}
    print(f"{size} sentences on {options.device}; float32 matmul: {rate / 1e9:.0f} GFLOP/s\n")
    for name, total in totals.items():
        figures = [f"{speeds[name]:.1f} sentences/s", f"peak {total.peak_bytes / 1e6:.0f} MB"]
        if name in TRAINING_SIDES:
            figures.append(f"{total.operations / total.seconds / rate:.0%} of the matmul rate")
        else:
            figures += [
                f"{total.frames} frames",
                f"one sentence in {1000 * latencies[name]:.0f} ms",
            ]
        if name in options.models:
            choice = ["--model", options.models[name], "--device", options.device]
            figures.append(f"start-up {first_answer_seconds([*LSGN_SRL, 'label', *choice]):.1f} s")
        print(f"{name}: {', '.join(figures)}")
    print()
    for ours, theirs in [TRAINING_SIDES, *((o, t) for o in options.models for t in PEERS)]:
        if ours in speeds and theirs in speeds:
            print(f"{ours} / {theirs}: {speeds[ours] / speeds[theirs]:.1f} x")
    if options.plot:
        plot(options, speeds)


if __name__ == "__main__":
    main()
