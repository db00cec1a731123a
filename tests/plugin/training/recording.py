"""A callback that saves what each rank trained on in its first epoch, and its last weights."""

import torch
from allennlp.training import TrainerCallback


@TrainerCallback.register("record")
class Record(TrainerCallback):
    def on_start(self, trainer, **_):
        self.seen = []

    def on_batch(self, trainer, inputs, outputs, metrics, epoch, number, is_training, **_):
        if is_training and epoch == 0:
            real = (batch for batch in inputs if not batch.get("filler"))
            self.seen += [e.sentence.words for batch in real for e in batch["examples"]]

    def on_epoch(self, trainer, **_):
        record = {"seen": self.seen, "weights": trainer.model.state_dict()}
        torch.save(record, f"{self.serialization_dir}/rank{torch.distributed.get_rank()}.th")
