import os
import signal
import subprocess
import time

import pandas

import lsgn_srl
from tests.support import EXPORT, LSGN_SRL, run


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
        while not list(out.glob("part-*")):
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
    assert len(list(out.glob("part-*"))) < 15
    assert "were done already" in run([*command, "-o", out, "--workers", "2"]).stderr
    expected = list(lsgn_srl.Extractor(EXPORT).from_texts(texts))
    found = pandas.read_parquet(out)[["id", "sentence_index", "predicate"]].values.tolist()
    assert found == [[row["id"], row["sentence_index"], row["predicate"]] for row in expected]
    assert len(found) >= len(texts) and not list(out.rglob(".partial-*"))
