import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.examples import blocks
from tests.integrations.local_ray import local_ray
from tests.support import EXPORT_2, LSGN_SRL, ROOT, run


def test_a_local_ray_asks_no_cloud_where_it_runs(monkeypatch, tmp_path):
    """Ray's own start-up check, with a stand-in for the function that would send the requests."""
    from ray._common.usage import usage_lib

    asked, homes = [], []
    monkeypatch.setattr(usage_lib, "get_cloud_from_metadata_requests", lambda: asked.append(1))
    monkeypatch.setenv("HOME", str(tmp_path))

    def start(*_, runtime_env, **__):
        usage_lib.get_cluster_config_to_report(os.path.expanduser("~/ray_bootstrap_config.yaml"))
        homes.append(runtime_env["env_vars"]["HOME"])

    with local_ray(SimpleNamespace(init=start, shutdown=lambda: None), 1):
        assert not asked and homes == [str(Path.home())] == [str(tmp_path)]
    start(runtime_env={"env_vars": os.environ})
    assert asked and not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("gpus", "workers", "share"), [(1, 8, 0.125), (2, 5, 0.3333), (2, 2, 1)])
def test_workers_share_a_gpu(gpus, workers, share):
    from lsgn_srl.integrations.ray import _shares

    assert _shares({"CPU": 16, "GPU": gpus}, workers, 1, on_gpus=True) == (workers, share)


def test_a_running_cluster_gives_the_rows_of_one_process(cli, refusal, tmp_path):
    import ray

    (tmp_path / "in.txt").write_text("Lena sold the boat. She gave up in May.\n\n" * 6)
    command = ["extract", tmp_path / "in.txt", "--model", EXPORT_2]
    with local_ray(ray, 2):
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
    with local_ray(ray, 2):
        exec(code, {})
    assert "[('a', 'Lena', 'sell')]" in capsys.readouterr().out
