"""Telemetry is off by the time its library is imported, whichever door a program comes in by."""

import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from lsgn_srl.integrations.ray import _cluster
from lsgn_srl.switches import SWITCHES
from tests.integrations.local_ray import local_ray
from tests.support import ROOT, run

# The first import of one of these libraries reports the switches, and ends the program instead.
SPY = """
import json, os, runpy, sys

LIBRARIES = "onnxruntime", "huggingface_hub", "transformers", "ray"

def report(event, details):
    if event == "import" and details[0] in LIBRARIES:
        os.write(1, json.dumps(dict(os.environ)).encode())
        os._exit(0)

sys.addaudithook(report)
"""
OFF = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DISABLE_SAFETENSORS_CONVERSION": "1",
    "USE_HUB_KERNELS": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}


def command(name, *arguments):
    script = str(Path(sys.executable).with_name(name))
    return f"sys.argv = {[name, *arguments]}; runpy.run_path({script!r}, run_name='__main__')"


def at_first_import(code, **given):
    clean = {k: v for k, v in os.environ.items() if k not in (*OFF, "RAY_ENABLE_AUTO_CONNECT")}
    return json.loads(run([sys.executable, "-c", SPY + code], env=clean | given, cwd=ROOT).stdout)


@pytest.mark.parametrize(
    "code",
    [
        command("lsgn-srl", "label", "fixtures/demo.txt"),
        command("lsgn-srl", "train", "--help"),
        command("allennlp", "--help"),
        "import lsgn_srl; lsgn_srl.load()",
        "import lsgn_srl.spacy_component, onnxruntime",
        "import lsgn_srl.integrations.ray, onnxruntime",
        "import allennlp",
        "import tests.conftest, onnxruntime",
        "import benchmarks, onnxruntime",
        "import recipes, onnxruntime",
    ],
    ids=range(10),
)
def test_each_door(code):
    assert at_first_import(code).items() >= OFF.items()


def test_our_own_ray_starts_no_second_one():
    code = "from lsgn_srl.integrations.ray import do_parts\n"
    found = at_first_import(code + "next(do_parts(None, [], None, workers=1, address='auto'))")
    assert found.items() >= (OFF | {"RAY_ENABLE_AUTO_CONNECT": "0"}).items()


def test_a_users_value_stands():
    found = at_first_import("import lsgn_srl; lsgn_srl.load()", HF_HUB_DISABLE_TELEMETRY="0")
    assert found["HF_HUB_DISABLE_TELEMETRY"] == "0"


def test_rays_workers_are_given_the_switches():
    given = []
    ray = SimpleNamespace(init=lambda *_, **more: given.append(more), shutdown=lambda: None)
    with _cluster(ray, "auto"), local_ray(ray, 1):
        assert all(one["runtime_env"]["env_vars"].keys() >= SWITCHES.keys() for one in given)
    assert len(given) == 2 and given[1]["resources"] == {"TPU": 0}


def test_looking_for_allennlp_imports_nothing_of_ours():
    code = "import importlib.util as u, sys; print(bool(u.find_spec('allennlp')), *sys.modules)"
    found, *modules = run([sys.executable, "-c", code]).stdout.split()
    assert found == "True" and "lsgn_srl" not in modules


def test_a_library_that_was_imported_first():
    code = "import huggingface_hub.constants as hub, lsgn_srl; print(hub.HF_HUB_DISABLE_TELEMETRY)"
    clean = {name: value for name, value in os.environ.items() if name not in OFF}
    assert run([sys.executable, "-c", code], env=clean).stdout == "True\n"


def test_another_programs_spacy_imports_nothing_of_ours():
    code = "import spacy, sys; print(spacy.blank('en').has_factory('lsgn_srl'), *sys.modules)"
    found, *modules = run([sys.executable, "-c", code]).stdout.split()
    assert found == "True" and "lsgn_srl" not in modules
