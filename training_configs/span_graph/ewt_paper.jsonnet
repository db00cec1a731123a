// The paper's span graph, with none of our parts, on the open corpus: an hour of one core.
local small = import '../lib/small_corpus.libsonnet';

small.base {
  model+: {
    type: 'lsgn_span_graph',
    encoder: { type: 'lsgn_highway_bilstm', input_size: 450, recurrent_dropout: 0.1, dropout: 0.2 },
    lexical_dropout: 0.2,
    dropout: 0,
  },
  trainer+: { num_epochs: 34 },
}
