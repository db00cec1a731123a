"""Learning a few corrections, while the model's other answers stay as they are.

The corrected sentences keep the model's own frames at all other predicates. Only the encoder
learns, unless there is a new role. Training stops soon after the corrections are learned.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from allennlp.data.data_loaders import SimpleDataLoader
from allennlp.models import Model
from tqdm import trange

from lsgn_srl.bundled import locate, unpacked_model
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.io.tars import without_links
from lsgn_srl.labelling.corrections import Corrected
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.export_format import read_manifest
from lsgn_srl.labelling.onnx import OnnxBackend
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.plugin.archives.loading import Loaded, load_archive
from lsgn_srl.plugin.archives.writing import new_archive, write_beside_weights
from lsgn_srl.plugin.export.checking import obstacle
from lsgn_srl.plugin.export.exporting import export_loaded
from lsgn_srl.plugin.finetuning.drift import engine_of, other_text, report_drift
from lsgn_srl.plugin.finetuning.growing import extended_vocabulary, grown_model
from lsgn_srl.plugin.finetuning.holding import Holding
from lsgn_srl.plugin.finetuning.training import Recipe
from lsgn_srl.plugin.models.span_graph import SpanGraph
from lsgn_srl.plugin.models.weights import SCALE_SUFFIX, quantized_state
from lsgn_srl.plugin.modules.int8 import RANGE
from lsgn_srl.structures import Frame
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.renaming import roles_in, spelling_clash

_EPOCHS = 30
# A pretrained encoder learns this much more slowly than the layers of a new role.
_ENCODER_RATE = 0.2
_BATCH_SENTENCES = 5
_LARGEST_GRADIENT_NORM = 1.0
_MOST_HELD_SENTENCES = 1_000
# These make a learned correction safe from the rounding of an export.
_EXTRA_EPOCHS = 1


def _train_epoch(
    graph: Any, loader: SimpleDataLoader, holding: Holding, optimizer: torch.optim.Optimizer
) -> None:
    """AllenNLP's trainer is not used, because it saves the weights even when given no folder."""
    graph.eval()
    graph.training = True  # Gold is forced into the beams, but the layers' dropout stays off.
    for batch in loader:
        optimizer.zero_grad()
        loss = graph.loss(graph.score(**batch), batch["examples"]) + holding.loss(graph)
        if not loss.isfinite():
            raise SrlError("the loss is no longer a number; try a lower --learning-rate")
        loss.backward()
        torch.nn.utils.clip_grad_norm_(graph.parameters(), _LARGEST_GRADIENT_NORM)
        optimizer.step()
    graph.eval()


def _learned(engine: Engine, corrected: Sequence[Corrected]) -> int:
    answers = engine.label([Example(item.sentence) for item in corrected])
    return sum(sum(c.holds_in(a.frames).values()) for c, a in zip(corrected, answers, strict=True))


@torch.no_grad()
def _round_at_random(model: Model) -> None:
    """Put the trained weights on the grid of a seven-bit export, each with its value as the mean.

    They start on that grid and move by far less than its step, so plain rounding would undo it.
    """
    state = quantized_state(model, seven_bits=True)
    for name, weights in model.named_parameters():
        if weights.requires_grad and (step := state.get(name + SCALE_SUFFIX)) is not None:
            largest = weights.abs().amax(1, keepdim=True)
            rounded = (weights / step + torch.rand_like(weights)).floor() * step
            weights.copy_(rounded.clamp(-largest, largest))


def _is_in_encoder(parameter: str) -> bool:
    return not {"transformer", "encoder"}.isdisjoint(parameter.split(".")[:-1])


def _train(
    loaded: Loaded,
    recipe: Recipe,
    wrong: Sequence[Corrected],
    holding: Holding,
    is_grown: bool,
) -> None:
    model, rate = loaded.model, recipe.learning_rate
    trained = {name: p for name, p in model.named_parameters() if p.requires_grad}
    encoder = [trained.pop(n) for n in list(trained) if _is_in_encoder(n)]
    for parameter in trained.values():
        parameter.requires_grad = is_grown or not encoder
    groups: Any = [{"params": encoder, "lr": rate * _ENCODER_RATE}, {"params": [*trained.values()]}]
    instances = [
        loaded.reader.text_to_instance(Example(item.merged, labelled=True)) for item in wrong
    ]
    for instance in instances:
        loaded.reader.apply_token_indexers(instance)
    loader = SimpleDataLoader(instances, _BATCH_SENTENCES, shuffle=True, vocab=model.vocab)
    loader.set_target_device(model.device)
    optimizer = torch.optim.Adam(groups, rate)
    engine, wanted = engine_of(loaded), sum(len(item.given) for item in wrong)
    epochs_learned = 0
    epochs = recipe.epochs or _EPOCHS
    for epoch in trange(epochs, unit=" epochs", leave=False, disable=None):
        _train_epoch(model, loader, holding, optimizer)
        learned = _learned(engine, wrong)
        if 2 * epoch >= epochs and 2 * learned <= wanted:
            holding.ease()
        epochs_learned = epochs_learned + 1 if learned == wanted else 0
        if epochs_learned > _EXTRA_EPOCHS:
            break
    if not obstacle(loaded) and any(name.endswith(RANGE) for name in model.state_dict()):
        _round_at_random(model)
    for parameter in trained.values():
        parameter.requires_grad = True


def _save(loaded: Loaded, archive: Path) -> None:
    if not obstacle(loaded):
        loaded.model.cpu()
        export_loaded(loaded, archive, "int8", "the corrected model")
    else:
        with new_archive(loaded, archive) as folder:
            torch.save(loaded.model.state_dict(), folder / "weights.th")


def _users_engine(loaded: Loaded, archive: PathLike | None) -> Engine:
    """What labels with this archive by default. An export's answers are not quite its model's."""
    with unpacked_model(archive) as folder, without_links(folder) as plain:
        if (manifest := read_manifest(plain, locate(archive))) is None:
            return engine_of(loaded)
        return Engine(OnnxBackend(plain, manifest, Settings(archive)), Settings())


def learn_corrections(
    recipe: Recipe,
    read: Callable[[Engine], Sequence[Corrected]],
    folder: PathLike,
    report: Callable[[str], None],
) -> Path:
    """``read`` sets the corrections against the model's own answers. Returns the new archive."""
    if Path(folder).exists() and not (Path(folder).is_dir() and not any(Path(folder).iterdir())):
        raise SrlError(f"{folder}: already exists; name a new or empty folder")
    loaded = load_archive(recipe.archive, device=recipe.device, encoder=recipe.encoder)
    if not isinstance(loaded.model, SpanGraph) or loaded.model.needs_predicates:
        raise SrlError("--partial needs a span graph that finds its own predicates, such as fast")
    random.seed(recipe.seed)
    torch.manual_seed(recipe.seed)
    engine = _users_engine(loaded, recipe.archive)
    given = read(engine)
    wrong, held = [], []
    for item in given:
        holds = item.holds_in(item.sentence.frames)
        if differing := {index: frame for index, frame in item.given.items() if not holds[index]}:
            wrong.append(Corrected(item.sentence, differing))
        else:
            held.append(item.sentence)
    if not wrong:
        raise SrlError(f"{recipe.train}: the model gives all of these frames already")
    practice, probe = other_text()
    before = engine.label([*map(Example, recipe.read(recipe.dev) if recipe.dev else probe)])

    merged = [item.merged for item in wrong]
    vocab = extended_vocabulary(loaded.model.vocab, merged)
    old_roles = loaded.model.roles
    if clash := spelling_clash({"the model": old_roles, "the data": roles_in(merged)}):
        raise SrlError(clash)
    taught = [
        replace(item.sentence, frames=tuple(map(Frame.bare, sorted(item.given)))) for item in wrong
    ]
    holding = Holding(loaded, [*practice, *held[:_MOST_HELD_SENTENCES]], taught)
    with outputs.scratch_beside(folder) as scratch:
        write_beside_weights(loaded, scratch)
        model = grown_model(loaded, vocab, scratch, merged).to(loaded.model.device).eval()
    loaded = loaded._replace(model=model)
    _train(loaded, recipe, wrong, holding, model.roles != old_roles)

    archive = Path(folder, "model.tar.gz")
    _save(loaded, archive)
    engine = _users_engine(loaded, archive)
    asked = sum(len(item.given) for item in wrong)
    report(f"learned {_learned(engine, wrong)} of {asked} correction(s)")
    report_drift(before, engine, report)
    return archive
