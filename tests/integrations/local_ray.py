"""The one way in which the tests start Ray. It then asks no outside address."""

import os
import secrets
import site
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import psutil

from lsgn_srl.integrations.ray import _QUIET, _switches

# Its standard input closes when the job dies. psutil will not kill a process whose id was reused.
_REAPER = """
import contextlib, psutil, shutil, sys
processes = [process for process in psutil.process_iter() if str(process.pid) in sys.argv[2:]]
sys.stdin.read()
for process in processes:
    with contextlib.suppress(psutil.Error):
        process.kill()
shutil.rmtree(sys.argv[1], ignore_errors=True)
"""


def _descendants():
    return {child.pid for child in psutil.Process().children(recursive=True)}


@contextmanager
def _reaped(pids, home):
    """Ray's agents outlive a job that is killed. A process apart waits for that, and ends them."""
    command = [sys.executable, "-c", _REAPER, home, *map(str, pids)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as reaper:
        try:
            yield
        finally:
            reaper.kill()


@contextmanager
def local_ray(ray, cpus):
    """Ray on this machine alone.

    As it starts, Ray asks three clouds' metadata addresses where it runs, even with its usage
    statistics off, unless a file in the home folder tells it. So its own processes get a home with
    that file, and the workers get the user's home back.
    """
    os.environ.setdefault("RAY_ENABLE_AUTO_CONNECT", "0")
    # Ray would leave its token in that home, where the workers cannot find it.
    os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    homes = {name: str(Path.home()) for name in ("HOME", "USERPROFILE")}
    with tempfile.TemporaryDirectory(prefix="lsgn-srl-ray-") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        variables = dict.fromkeys(homes, home) | {
            "PYTHONUSERBASE": site.getuserbase(),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any platform: use the loopback address.
        }
        earlier = _descendants()
        loopback = patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False, create=True)
        with patch.dict(os.environ, variables), loopback:
            ray.init(
                "local",
                num_cpus=cpus,
                include_dashboard=False,
                object_store_memory=200_000_000,  # Only the parts' numbers pass through it.
                resources={"TPU": 0},  # For a TPU that it finds, Ray asks a metadata address.
                runtime_env={"env_vars": homes | _switches()},
                _node_ip_address="127.0.0.1",
                **_QUIET,
            )
        try:
            with _reaped(_descendants() - earlier, home):
                yield
        finally:
            ray.shutdown()
