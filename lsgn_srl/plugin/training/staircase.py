"""The learning-rate schedule of He et al. 2018."""

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler


@LearningRateScheduler.register("lsgn_staircase")
class StaircaseDecay(LearningRateScheduler):
    """Multiplies the rate by ``decay_rate`` after every ``decay_steps`` batches."""

    def __init__(
        self, optimizer: torch.optim.Optimizer, decay_rate: float = 0.999, decay_steps: int = 100
    ) -> None:
        super().__init__(optimizer)
        self.decay_rate = decay_rate
        self.decay_steps = decay_steps
        self.steps = 0  # Saved with each checkpoint, so a recovered run goes on at the same rate.

    def get_values(self) -> list[float]:
        factor = self.decay_rate ** (self.steps // self.decay_steps)
        return [rate * factor for rate in self.base_values]

    def step_batch(self, batch_num_total: int | None = None) -> None:
        for group, rate in zip(self.optimizer.param_groups, self.get_values(), strict=True):
            group["lr"] = rate
        self.steps += 1
