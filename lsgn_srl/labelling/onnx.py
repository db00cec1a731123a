"""An exported span graph on ONNX Runtime."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy
import onnxruntime
from tokenizers import Tokenizer

from lsgn_srl import bundled
from lsgn_srl.decoding.span_graph.decoder import VECTORS, decode_graph
from lsgn_srl.decoding.span_graph.inputs import Arrays, GraphSettings, graph_inputs, graph_overrides
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.cores import usable_cores
from lsgn_srl.labelling.export_format import (
    PROBE_NAME,
    TOKENIZER_NAME,
    Manifest,
    graph_name,
    read_pronoun_scorer,
)
from lsgn_srl.labelling.memory import room_for
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.labelling.word_pieces import WordPieces
from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading


def network_inputs(pieces: WordPieces, graph: GraphSettings, examples: Sequence[Example]) -> Arrays:
    words = pieces.arrays([example.sentence.words for example in examples])
    return words | graph_inputs(graph, examples)


def open_session(
    graph: Path | bytes, threads: int | None, *, unsigned_weights: bool = False
) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or 0
    options.log_severity_level = 4  # Errors come back as exceptions.
    options.enable_mem_pattern = False  # It would plan anew for each shape of batch.
    # Threads would otherwise spin while Python decodes, on cores that others could use.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.x64quantprecision", str(int(unsigned_weights)))
    source = graph if isinstance(graph, bytes) else str(graph)
    return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])


def _overflows(folder: Path) -> bool:
    """A CPU without VNNI does. Unsigned weights mend that, but take thrice as long with VNNI."""
    if not (folder / PROBE_NAME).exists():  # The weights keep to seven bits.
        return False
    [answer] = open_session(folder / PROBE_NAME, 1).run(
        None, {"byte": numpy.array(255, numpy.uint8)}
    )
    return bool(answer)


class OnnxBackend:
    name, gpus = "onnx", 0
    # A small batch stays in the CPU's cache.
    batch_tokens = 350

    def __init__(self, folder: Path, manifest: Manifest, settings: Settings) -> None:
        self._graph = replace(manifest.graph, **graph_overrides(settings.decoding))
        self.needs_predicates = self._graph.gold_predicates
        self.gives_word_classes = self._graph.gives_word_classes
        self.gives_claims = self._graph.gives_claims
        self.language, self.longest_stretch = manifest.language, self._graph.longest_stretch
        self.pronoun_scorer = read_pronoun_scorer(folder)
        self.threads = settings.threads or usable_cores()
        precision = settings.precision or manifest.precisions[0]
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_NAME))
            unsigned = precision == "int8" and _overflows(folder)
            # One batch alone has all the threads. Of several, each has one.
            self._sessions = {
                threads: open_session(
                    folder / graph_name(precision), threads, unsigned_weights=unsigned
                )
                for threads in {1, self.threads}
            }
        except Exception as error:  # Neither library has a base class of its own.
            reason = " ".join(str(error).replace(f"{folder}/", "").split())[:300]
            shown = bundled.locate(settings.model)
            raise SrlError(f"{shown}: cannot load this export: {reason}") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._pieces = WordPieces(self._encode, manifest.pieces)
        self._inputs = [item.name for item in self._sessions[1].get_inputs()]
        self._outputs = [item.name for item in self._sessions[1].get_outputs()]

    def _encode(self, words: list[str]) -> list[list[int]]:
        return [self._tokenizer.encode(word, add_special_tokens=False).ids for word in words]

    def length(self, example: Example) -> int:
        return self._pieces.count([*map(normalize, example.sentence.words)])

    def prepare(self, examples: Sequence[Example]) -> Arrays:
        return network_inputs(self._pieces, self._graph, examples)

    def run(self, inputs: Arrays, with_vectors: bool, threads: int = 1) -> Arrays:
        names = [name for name in self._outputs if with_vectors or name != VECTORS]
        arrays = self._sessions[threads].run(names, {name: inputs[name] for name in self._inputs})
        return dict(zip(names, arrays, strict=True))

    def _decoded(self, examples: Sequence[Example], outputs: Callable[[], Arrays]) -> list[Reading]:
        with room_for(examples):
            arrays = outputs()
        return decode_graph(self._graph, arrays, examples)

    def _job(self, examples: Sequence[Example], threads: int) -> Callable[[], Arrays]:
        with_vectors = any(example.wants_vectors for example in examples)
        return partial(self.run, self.prepare(examples), with_vectors, threads)

    def label(self, examples: Sequence[Example]) -> list[Reading]:
        return self._decoded(examples, self._job(examples, self.threads))

    def begin(self, examples: Sequence[Example], pool: Executor) -> Callable[[], list[Reading]]:
        """Python stays on the caller's thread, so the network's threads seldom wait for it."""
        return partial(self._decoded, examples, pool.submit(self._job(examples, 1)).result)
