"""Opening, combining and fine-tuning trained archives."""

import allennlp  # noqa: F401  (Registers the plugin first, so that no import order is circular.)
