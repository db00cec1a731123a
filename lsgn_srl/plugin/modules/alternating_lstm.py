"""The encoder of He et al. 2017, equations 3 to 16. For each layer, in its own direction:

    g, i, f, o, r = W [h[t-1]; x[t]] + b
    c[t] = sigmoid(i) * tanh(g) + sigmoid(f + 1) * c[t-1]
    h[t] = mask * (sigmoid(r) * sigmoid(o) * tanh(c[t]) + (1 - sigmoid(r)) * (W_h x[t] + b_h))

As in the authors' code, the first layer runs left to right and the carry path has a bias. Dropout
is inverted, where their code scales at test time; the two differ by a constant factor.
"""

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from lsgn_srl.plugin.modules.packing import Packing
from lsgn_srl.plugin.modules.recurrence import recur, sequence_mask, sigmoid_slope, tanh_slope


class _HighwayCell:
    """The gates are g, i, f and o; with a highway also r and the carried input."""

    memory_gates = 3

    def step(self, gates: Tensor, previous: Tensor, memory: Tensor, output: Tensor) -> None:
        gates[:, :, 1:5].sigmoid_()
        content, write, forget, read, *highway = gates.unbind(2)
        torch.mul(forget, previous, out=memory).addcmul_(write, content.tanh_())
        torch.tanh(memory, out=output).mul_(read)
        if highway:
            transform, carried = highway
            torch.lerp(carried, output, transform, out=output)

    def slopes(
        self, gates: Tensor, previous: Tensor, memory: Tensor, out: Tensor
    ) -> tuple[Tensor, Tensor]:
        content, write, forget, read, *highway = gates.unbind(2)
        squashed = memory.tanh()
        tanh_slope(write, content, out[:, :, 0])
        sigmoid_slope(content, write, out[:, :, 1])
        sigmoid_slope(previous, forget, out[:, :, 2])
        sigmoid_slope(squashed, read, out[:, :, 3])
        if highway:
            transform, carried = highway
            out[:, :, 3].mul_(transform)
            sigmoid_slope((read * squashed).sub_(carried), transform, out[:, :, 4])
            out[:, :, 5].fill_(1).sub_(transform)
            read = read * transform
        return tanh_slope(read, squashed, squashed), forget


class _Layer(nn.Module):
    def __init__(
        self, input_size: int, size: int, dropout: float, *, highway: bool, bias: bool, ortho: bool
    ) -> None:
        super().__init__()
        self.dropout = dropout
        gates = 5 if highway else 4
        self.inputs = nn.Linear(input_size, (gates + highway) * size, bias=False)
        self.bias = nn.Parameter(torch.zeros((gates + (highway and bias)) * size))
        self.recurrent = nn.Parameter(torch.empty(1, size, gates * size))
        with torch.no_grad():
            for block in (*self.inputs.weight.split(size), *self.recurrent[0].split(size, dim=1)):
                fresh = torch.empty(block.shape)
                block.copy_(nn.init.orthogonal_(fresh) if ortho else fresh.normal_(std=0.01))
        forget_bias = torch.zeros(gates + highway, size)
        forget_bias[2] = 1
        self.register_buffer("forget_bias", forget_bias.flatten(), persistent=False)

    def forward(self, rows: Tensor, packing: Packing) -> Tensor:
        constant = self.get_buffer("forget_bias")
        bias = constant + nn.functional.pad(self.bias, (0, len(constant) - len(self.bias)))
        keep = sequence_mask(self, self.dropout, self.recurrent, packing.batch_size)
        output = recur(
            _HighwayCell(),
            packing,
            self.inputs(rows)[None],
            bias=bias,
            weight=self.recurrent,
            initial=self.recurrent.new_zeros(2, 1, self.recurrent.size(1)),
            keep=keep,
        )[0]
        # The next layer sees the same mask as the next step did (equation 16).
        return output if keep is None else output * keep[0].index_select(0, packing.rank)


@Seq2SeqEncoder.register("lsgn_alternating_highway_lstm")
class AlternatingHighwayLstm(Seq2SeqEncoder):
    """Takes the arguments of AllenNLP's ``alternating_lstm``.

    Args:
        num_layers: Each runs in the direction opposite to the last.
        recurrent_dropout_probability: On a layer's output, with one mask a sequence.
        use_highway: Mix each layer's input into its output, through a gate.
        use_input_projection_bias: Concerns only the carry path: the gates always have one bias.
        stateful: Must be false.
        orthonormal_init: Without it the weights are normal, with a deviation of 0.01.
    """

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int,
        recurrent_dropout_probability: float = 0.0,
        use_highway: bool = True,
        use_input_projection_bias: bool = True,
        stateful: bool = False,
        orthonormal_init: bool = True,
    ) -> None:
        super().__init__()
        if stateful:
            raise ConfigurationError("lsgn_alternating_highway_lstm keeps no state between batches")
        self._input_size, self._hidden_size = input_size, hidden_size
        self.layers = nn.ModuleList(
            _Layer(
                size,
                hidden_size,
                recurrent_dropout_probability,
                highway=use_highway,
                bias=use_input_projection_bias,
                ortho=orthonormal_init,
            )
            for size in [input_size] + [hidden_size] * (num_layers - 1)
        )

    def get_input_dim(self) -> int:
        return self._input_size

    def get_output_dim(self) -> int:
        return self._hidden_size

    def is_bidirectional(self) -> bool:
        """As for ``alternating_lstm``: the output is not two directions side by side."""
        return False

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        packing = Packing.of(inputs, mask)
        rows = self.layers[0](packing.pack(inputs), packing)
        for layer in self.layers[1:]:
            rows = layer(packing.reverse(rows), packing)
        return packing.unpack(rows if len(self.layers) % 2 else packing.reverse(rows))
