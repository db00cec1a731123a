"""What other systems do differently, against stand-ins for them."""

import io
import os
import shutil
import sys
from types import SimpleNamespace

import torch

import lsgn_srl
from lsgn_srl.commands.main import main
from lsgn_srl.plugin.modules.int8_layers import quantize
from tests.support import EXPORT, ROOT

TEXT = "Lena sold the boat."


def test_windows_cannot_delete_mapped_weights(monkeypatch):
    def unlink(path, *, real=os.unlink, **settings):
        if str(path).endswith(".safetensors"):
            raise PermissionError(13, "the file is in use")
        real(path, **settings)

    at_exit = []
    with monkeypatch.context() as windows:
        windows.setattr(os, "unlink", unlink)
        windows.setattr("atexit.register", lambda *call, **settings: at_exit.append(call))
        assert lsgn_srl.load(EXPORT)(TEXT)[0].frames
    [folder] = (call[1] for call in at_exit if call[0] is shutil.rmtree)
    assert os.listdir(folder) == ["weights.safetensors"]
    shutil.rmtree(folder)


def test_windows_translates_the_line_ends_of_standard_output(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), newline="\r\n"))
    assert main(["extract", str(ROOT / "fixtures/demo.txt"), "--model", str(EXPORT)]) == 0
    assert b"\r\n" in written.getvalue() and b"\r\r" not in written.getvalue()


def test_apple_silicon_starts_without_a_quantized_engine(monkeypatch):
    engines = SimpleNamespace(engine="none", supported_engines=["qnnpack", "none"])
    monkeypatch.setattr(
        "lsgn_srl.plugin.modules.int8_layers.torch",
        SimpleNamespace(backends=SimpleNamespace(quantized=engines)),
    )
    quantize(torch.nn.Identity())
    assert engines.engine == "qnnpack"


def test_an_export_whose_files_are_links_as_in_the_hubs_cache(tmp_path):
    shutil.unpack_archive(EXPORT, tmp_path / "snapshot")
    weights = tmp_path / "snapshot" / "weights.safetensors"
    weights.symlink_to(weights.rename(tmp_path / "blob"))
    assert lsgn_srl.load(tmp_path / "snapshot")(TEXT)[0].frames
