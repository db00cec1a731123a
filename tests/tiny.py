"""Stand-ins for pretrained files, and configs shrunk to fit them."""

import json
import string

import numpy

from lsgn_srl import formats
from tests.support import CONFIGS, GOLD, TREES, own_logging

ENCODER_SIZE = 16


def write_encoder(folder):
    """A random BERT that spells words letter by letter, so sentences need several windows."""
    import torch
    import transformers

    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    tokenizer = transformers.BertTokenizerFast(str(folder / "vocab.txt"), model_max_length=32)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=ENCODER_SIZE,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=32,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder


def write_vectors(path, size):
    words = {form for s in formats.read(GOLD) for w in s.words for form in (w, w.lower())}
    random = numpy.random.default_rng(0)
    rows = (f"{word} {' '.join(map(str, random.normal(size=size)))}\n" for word in sorted(words))
    path.write_text("".join(rows), encoding="utf-8")
    return path


def write_elmo(folder):
    """Random weights with ELMo's output size, and little inside."""
    import h5py

    cnn = {"activation": "relu", "filters": [[1, 4]], "n_highway": 1, "embedding": {"dim": 4}}
    lstm = {"cell_clip": 3, "proj_clip": 3, "use_skip_connections": True, "n_layers": 2}
    options = {
        "char_cnn": cnn | {"n_characters": 262, "max_characters_per_token": 50},
        "lstm": lstm | {"dim": 4, "projection_dim": 512},
    }
    shapes = {"char_embed": (261, 4), "CNN/W_cnn_0": (1, 1, 4, 4), "CNN/b_cnn_0": (4,)}
    shapes |= {"CNN_proj/W_proj": (4, 512), "CNN_proj/b_proj": (512,)}
    for gate in ("transform", "carry"):
        shapes |= {f"CNN_high_0/W_{gate}": (4, 4), f"CNN_high_0/b_{gate}": (4,)}
    for direction, layer in numpy.ndindex(2, 2):
        cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        shapes |= {f"{cell}/W_0": (1024, 16), f"{cell}/B": (16,), f"{cell}/W_P_0": (4, 512)}
    random = numpy.random.default_rng(0)
    with h5py.File(folder / "elmo.hdf5", "w") as weights:
        for name, shape in shapes.items():
            weights[name] = random.normal(size=shape, scale=0.3).astype("float32")
    (folder / "elmo.json").write_text(json.dumps(options))
    return {"SRL_ELMO_OPTIONS": folder / "elmo.json", "SRL_ELMO_WEIGHTS": folder / "elmo.hdf5"}


def read_config(name, **variables):
    import _jsonnet

    variables = {"SRL_TRAIN": GOLD, "SRL_DEV": GOLD, "SRL_TAUGHT": GOLD} | variables
    variables = {"SRL_ENCODER": "any", "SRL_LANGUAGE": "en", "SRL_TREES": TREES} | variables
    settings = {key: str(value) for key, value in variables.items()}
    config = json.loads(_jsonnet.evaluate_file(str(CONFIGS / f"{name}.jsonnet"), ext_vars=settings))
    config["trainer"]["cuda_device"] = -1
    return config


def shrink(node, encoder):
    """Changes sizes and the transformer's name, and nothing else."""
    if isinstance(node, dict):
        if node.get("type") == "lsgn_transformer":
            node.update(model_name=str(encoder), revision=None)
            for size in "num_hidden_layers", "intermediate_size":
                node.get("transformer_kwargs", {}).pop(size, None)
        if node.get("type") in ("lsgn_highway_bilstm", "lsgn_alternating_highway_lstm"):
            node["hidden_size"] = 6
        if node.get("type") == "lsgn_span_graph":
            node["hidden_dim"] = 6
        if node.get("type") == "imitation":
            node["teacher_dim"] = ENCODER_SIZE
        if node.get("input_size") == 768 + 100:
            node["input_size"] = ENCODER_SIZE + 100
        node.update({key: 1 for key in ("num_epochs", "batches_per_epoch") if key in node})
        for child in node.values():
            shrink(child, encoder)
    return node


def train(config, folder):
    from allennlp.commands.train import train_model
    from allennlp.common import Params

    with own_logging():
        train_model(Params(config).duplicate(), folder)
    return folder / "model.tar.gz"
