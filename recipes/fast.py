"""Make `fast`: on from the released weights, taught by `accurate`."""

import os
import random
from collections.abc import Sequence
from pathlib import Path

from lsgn_srl import formats
from lsgn_srl.formats.folders import corpus_files
from lsgn_srl.formats.json_values import records
from lsgn_srl.io import files, outputs
from recipes.steps import Recipe, parser_of

_RUNS = 2
# These act only at prediction, and were chosen on dev.
_FOR_LABELLING = {
    "decoding": {"null_score": 0.2, "bare_verb_discount": 1.5, "longest_stretch": 256},
    "arguments_per_word": 0.5,
    "proposer": {"type": "rotary", "per_word": 1},
}
# How often each kind of sentence comes, for each time that the text does.
_GOLD_TIMES, _CLAIM_TIMES, _COPY_TIMES = 6, 4, 2
_SENTENCES_A_FILE = 1_000


def _taught(recipe: Recipe, name: str, lines: Sequence[str]) -> Path:
    """The folder of the teacher's answers, in float32. `teach` resumes by itself."""
    text, device = recipe.work / f"{name}.txt", recipe.options.device
    text.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    model = "--model", recipe.options.teacher, "--precision", "float32", "--device", device
    threads = {"OMP_NUM_THREADS": 1} if device == "cuda" else {}
    recipe.run("teach", text, *model, "-o", recipe.work / name, **threads)
    return recipe.work / name


def _in_files(corpus: Path, format: str, folder: Path) -> list[Path]:
    sentences = list(formats.read(corpus))
    count = 1 + len(sentences) // _SENTENCES_A_FILE
    paths = [folder / f"{corpus.stem}_{number}" for number in range(count)]
    for number, path in enumerate(paths):
        formats.write(sentences[number::count], path, format)
    return paths


def _write_mixtures(recipe: Recipe, mixtures: Path) -> None:
    """For each run a folder of small files in an order of its own, which workers read in turn."""
    options = recipe.options
    text = [line.text for path in options.text for line in files.read_lines(path)]
    random.Random(0).shuffle(text)
    claims = (files.read_lines(path) for path in (options.claims[0], recipe.implicatives()))
    claimed = [record["text"] for lines in claims for _, record in records(lines)]
    shares = max(1, options.threads - 1) if options.device == "cuda" else 1
    jobs = {f"text_{n}": text[: recipe.count(len(text))][n::shares] for n in range(shares)}
    *of_text, of_claims = recipe.side_by_side(
        lambda job: _taught(recipe, *job), (jobs | {"claims": claimed}).items()
    )
    gold = _in_files(recipe.corpus() / "train.gold_conll", "propbank", recipe.work / "gold")
    copies = _in_files(recipe.copies(), "json", recipe.work / "gold")
    parts = [
        file for folder in of_text + _CLAIM_TIMES * [of_claims] for file in corpus_files(folder)
    ]
    parts += _GOLD_TIMES * gold + _COPY_TIMES * copies
    with outputs.scratch_beside(mixtures) as scratch:
        for run in range(_RUNS):
            (folder := scratch / "mixtures" / str(run)).mkdir(parents=True)
            for number, part in enumerate(random.Random(run).sample(parts, len(parts))):
                os.link(part, folder / f"{number:05}{part.suffix}")
        (scratch / "mixtures").rename(mixtures)


def _write_encoder(start: Path, folder: Path) -> None:
    """The released encoder, which is narrower than the public one, as a Hugging Face folder."""
    from lsgn_srl.plugin.archives.loading import load_archive

    model, reader, _ = load_archive(start)
    with outputs.scratch_beside(folder) as scratch:
        next(model.text_field_embedder.children()).transformer.save_pretrained(scratch / "encoder")
        reader.token_indexers["pieces"].tokenizer.save_pretrained(scratch / "encoder")
        (scratch / "encoder").rename(folder)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = parser_of(__doc__)
    parser.add_argument("--text", nargs="+", required=True, help="English, one sentence a line")
    parser.add_argument("--teacher", default="accurate", help="what labels it (default: accurate)")
    recipe = Recipe(parser.parse_args(arguments))
    start = recipe.start("fast")
    encoder = recipe.made("encoder", lambda folder: _write_encoder(start, folder))
    mixtures = recipe.made("mixtures", lambda folder: _write_mixtures(recipe, folder))
    trained = recipe.trained(
        "fast", _RUNS, SRL_START=start, SRL_ENCODER=encoder, SRL_TAUGHT=mixtures
    )
    recipe.require_coreference()
    model = recipe.for_labelling(trained, _FOR_LABELLING)
    export = recipe.packed("export", "export", model, "--precision", "int8")
    recipe.ship(export, recipe.pronoun_scorer(export, vector_dim=384))


if __name__ == "__main__":
    main()
