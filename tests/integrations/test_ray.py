import os
import signal
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import pandas
import psutil
import pytest

import lsgn_srl
from lsgn_srl.integrations.ray import _local_ray
from tests.examples import blocks
from tests.support import EXPORT, EXPORT_2, LSGN_SRL, ROOT, run


def test_a_job_that_is_killed_and_run_again_loses_and_doubles_nothing(tmp_path):
    # Long words make many parts of few sentences.
    texts = [f"Lena sold the boat. {'x' * 5000}{number}" for number in range(300)]
    pandas.DataFrame({"text": texts, "id": range(len(texts))}).to_parquet(tmp_path / "in.parquet")
    out = tmp_path / "out"
    command = [
        *LSGN_SRL,
        "extract",
        tmp_path / "in.parquet",
        "--id-column",
        "id",
        "--model",
        EXPORT,
    ]
    with subprocess.Popen(
        [*command, "-o", out, "--workers", "2"], start_new_session=True
    ) as process:
        deadline = time.monotonic() + 180
        while not list(out.glob("part-*")):
            if time.monotonic() > deadline:
                process.kill()
            assert process.poll() is None
            time.sleep(0.01)
        started = psutil.Process(process.pid).children(recursive=True)
        os.kill(process.pid, signal.SIGKILL)
    _, alive = psutil.wait_procs(started, timeout=20)
    assert not [left for left in alive if left.status() != psutil.STATUS_ZOMBIE]
    assert len(list(out.glob("part-*"))) < 15
    assert "were done already" in run([*command, "-o", out, "--workers", "2"]).stderr
    expected = list(lsgn_srl.Extractor(EXPORT).from_texts(texts))
    found = pandas.read_parquet(out)[["id", "sentence_index", "predicate"]].values.tolist()
    assert found == [[row["id"], row["sentence_index"], row["predicate"]] for row in expected]
    assert len(found) >= len(texts) and not list(out.rglob(".partial-*"))


def test_a_local_ray_asks_no_cloud_where_it_runs(monkeypatch, tmp_path):
    """Ray's own start-up check, with a stand-in for the function that would send the requests."""
    from ray._common.usage import usage_lib

    asked, homes = [], []
    monkeypatch.setattr(usage_lib, "get_cloud_from_metadata_requests", lambda: asked.append(1))
    monkeypatch.setenv("HOME", str(tmp_path))

    def start(*_, runtime_env, **__):
        usage_lib.get_cluster_config_to_report(os.path.expanduser("~/ray_bootstrap_config.yaml"))
        homes.append(runtime_env["env_vars"]["HOME"])

    with _local_ray(SimpleNamespace(init=start, shutdown=lambda: None), 1):
        assert not asked and homes == [str(Path.home())] == [str(tmp_path)]
    start(runtime_env={"env_vars": os.environ})
    assert asked and not list(tmp_path.iterdir())


def test_a_local_ray_sees_only_the_gpu_that_was_named(monkeypatch):
    seen = []
    ray = SimpleNamespace(init=lambda *_, **__: seen.append(os.environ["CUDA_VISIBLE_DEVICES"]))
    ray.shutdown = lambda: None
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,6")
    with _local_ray(ray, 1, gpu=1):
        assert seen == ["6"] and os.environ["CUDA_VISIBLE_DEVICES"] == "4,6"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("gpus", "workers", "share"), [(1, 8, 0.125), (2, 5, 0.3333), (2, 2, 1)])
def test_workers_share_a_gpu(gpus, workers, share):
    from lsgn_srl.integrations.ray import _shares

    assert _shares({"CPU": 16, "GPU": gpus}, workers, 1, on_gpus=True) == (workers, share)


def test_a_running_cluster_gives_the_rows_of_one_process(cli, refusal, tmp_path):
    import ray

    (tmp_path / "in.txt").write_text("Lena sold the boat. She gave up in May.\n\n" * 6)
    command = ["extract", tmp_path / "in.txt", "--model", EXPORT_2]
    with _local_ray(ray, 2):
        address = ["--ray", ray.get_runtime_context().gcs_address]
        assert address[1].startswith("127.0.0.1:")
        # A second process, since this one is the cluster's first driver.
        on_loopback = os.environ | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
        found = run([*LSGN_SRL, *command, *address], env=on_loopback).stdout
    assert found.splitlines() == cli(*command).out.splitlines() and found.count("Lena") >= 6
    assert "say --device cuda" in refusal(*command, *address, "--device", "cuda:1")


@pytest.mark.filterwarnings("ignore")
def test_the_manuals_pipeline(capsys):
    import ray

    [code] = (c for c in blocks((ROOT / "docs/extraction.md").read_text(), "py") if "ray" in c)
    with _local_ray(ray, 2):
        exec(code, {})
    assert "[('a', 'Lena', 'sell')]" in capsys.readouterr().out
