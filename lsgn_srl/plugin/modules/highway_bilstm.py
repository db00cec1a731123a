"""The encoder of He et al. 2018, as their code defines it. For each layer and direction:

    g, i, o = W [x[t]; mask * h[t-1]] + b
    c[t] = (1 - sigmoid(i)) * c[t-1] + sigmoid(i) * tanh(g)
    h[t] = sigmoid(o) * tanh(c[t])

With y the dropped-out concatenation of both directions and r = sigmoid(W_r y + b_r), each layer
after the first passes on r * y + (1 - r) * x.
"""

import torch
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from lsgn_srl.plugin.modules.packing import Packing
from lsgn_srl.plugin.modules.recurrence import recur, sequence_mask, sigmoid_slope, tanh_slope


class _CoupledCell:
    memory_gates = 2

    def step(self, gates: Tensor, previous: Tensor, memory: Tensor, output: Tensor) -> None:
        gates[:, :, 1:].sigmoid_()
        content, write, read = gates.unbind(2)
        torch.lerp(previous, content.tanh_(), write, out=memory)
        torch.tanh(memory, out=output).mul_(read)

    def slopes(
        self, gates: Tensor, previous: Tensor, memory: Tensor, out: Tensor
    ) -> tuple[Tensor, Tensor]:
        content, write, read = gates.unbind(2)
        squashed = memory.tanh()
        tanh_slope(write, content, out[:, :, 0])
        sigmoid_slope(content - previous, write, out[:, :, 1])
        sigmoid_slope(squashed, read, out[:, :, 2])
        return tanh_slope(read, squashed, squashed), 1 - write


class _Layer(nn.Module):
    def __init__(self, input_size: int, hidden_size: int, recurrent_dropout: float) -> None:
        super().__init__()
        self.recurrent_dropout = recurrent_dropout
        inputs = [nn.Linear(input_size, 3 * hidden_size) for _ in range(2)]
        self.inputs = nn.ModuleList(inputs)
        self.recurrent = nn.Parameter(torch.empty(2, hidden_size, 3 * hidden_size))
        bound = (6 / (1 + hidden_size)) ** 0.5  # Glorot's, for a 1 x hidden matrix.
        self.initial = nn.Parameter(torch.empty(2, 2, hidden_size).uniform_(-bound, bound))
        with torch.no_grad():
            for direction, linear in enumerate(inputs):
                # One orthonormal block a gate, over the input and the state stacked.
                blocks = [torch.empty(hidden_size, input_size + hidden_size) for _ in range(3)]
                stacked = torch.cat([nn.init.orthogonal_(block) for block in blocks])
                linear.weight.copy_(stacked[:, :input_size])
                linear.bias.zero_()
                self.recurrent[direction] = stacked[:, input_size:].T

    def forward(self, rows: Tensor, packing: Packing) -> Tensor:
        # Both directions advance in one loop, the second over the mirrored sentences.
        projected = torch.stack([self.inputs[0](rows), self.inputs[1](packing.reverse(rows))])
        keep = sequence_mask(self, self.recurrent_dropout, self.recurrent, packing.batch_size)
        rightward, leftward = recur(
            _CoupledCell(),
            packing,
            projected,
            weight=self.recurrent,
            initial=self.initial,
            keep=keep,
        )
        return torch.cat([rightward, packing.reverse(leftward)], dim=1)


@Seq2SeqEncoder.register("lsgn_highway_bilstm")
class HighwayBiLstm(Seq2SeqEncoder):
    """The encoder of He et al. 2018.

    Args:
        hidden_size: Of each direction; the output is twice as wide.
        recurrent_dropout: On the previous step's output, with one mask a sequence.
        dropout: On each layer's output.
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int = 200,
        num_layers: int = 3,
        recurrent_dropout: float = 0.4,
        dropout: float = 0.4,
    ) -> None:
        super().__init__()
        self._input_size, self._output_size = input_size, 2 * hidden_size
        sizes = [input_size] + [self._output_size] * (num_layers - 1)
        self.layers = nn.ModuleList(_Layer(size, hidden_size, recurrent_dropout) for size in sizes)
        highways = [nn.Linear(size, size) for size in sizes[1:]]
        self.highways = nn.ModuleList(highways)
        for highway in highways:
            nn.init.xavier_uniform_(highway.weight)
        self.dropout = nn.Dropout(dropout)

    def get_input_dim(self) -> int:
        return self._input_size

    def get_output_dim(self) -> int:
        return self._output_size

    def is_bidirectional(self) -> bool:
        return True

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        packing = Packing.of(inputs, mask)
        # Shape: (rows, 2 * hidden)
        rows = self.dropout(self.layers[0](packing.pack(inputs), packing))
        for layer, highway in zip(self.layers[1:], self.highways, strict=True):
            output = self.dropout(layer(rows, packing))
            rows = torch.lerp(rows, output, highway(output).sigmoid().to(output.dtype))
        return packing.unpack(rows)
