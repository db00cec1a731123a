"""A folder of work that resumes: a step is skipped once its file or folder is whole."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

_REHEARSED_LINES = 20
_REHEARSED_TRAINING = {"trainer.num_epochs": 1, "data_loader.batches_per_epoch": 2}


class Work:
    """In a rehearsal, each training takes two batches, and each input is cut to a few lines."""

    def __init__(self, folder: Path, threads: int, is_rehearsal: bool) -> None:
        self.work, self.threads, self.is_rehearsal = folder.resolve(), threads, is_rehearsal
        self.work.mkdir(parents=True, exist_ok=True)

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        if not (path := self.work / name).exists():
            sys.stderr.write(f"making {path}\n")
            make(path)
        return path

    def run(self, *arguments: object, **settings: object) -> None:
        """Runs a command in a process of its own, which gives its memory back."""
        settings.setdefault("OMP_NUM_THREADS", self.threads)
        subprocess.run(
            [sys.executable, "-m", "lsgn_srl", *map(str, arguments)],
            env=os.environ | {name: str(value) for name, value in settings.items()},
            check=True,
            stdout=sys.__stderr__,  # A recipe's own output may be a table.
        )

    def count(self, lines: int) -> int:
        return _REHEARSED_LINES if self.is_rehearsal else lines

    def packed(self, name: str, *command: object) -> Path:
        """The file that `lsgn-srl bundle` or `lsgn-srl export` writes."""
        return self.made(f"{name}.tar.gz", lambda path: self.run(*command, "-o", path))

    def train(
        self, name: str, config: Path, overrides: Mapping[str, Any], **settings: object
    ) -> Path:
        """The archive of a finished run. ``settings`` are the config's environment variables."""

        def make(finished: Path) -> None:
            mode = "--recover" if any(finished.parent.glob("training_state_*")) else "--force"
            changes = json.dumps(
                {**overrides, **(_REHEARSED_TRAINING if self.is_rehearsal else {})}
            )
            flags = "-s", finished.parent, mode, "-o", changes, "--file-friendly-logging"
            self.run("train", config, *flags, **settings)
            finished.touch()

        # A run that is interrupted leaves an archive too.
        return self.made(f"{name}/finished", make).with_name("model.tar.gz")
