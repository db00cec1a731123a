"""Where the English model and the training configs lie."""

from pathlib import Path

ENGLISH = Path(__file__).with_name("english")

# A wheel has the configs in this folder. A checkout has them at its top level.
CONFIGS = Path(__file__).with_name("training_configs")
if not CONFIGS.exists():
    CONFIGS = Path(__file__).parents[2] / "training_configs"
