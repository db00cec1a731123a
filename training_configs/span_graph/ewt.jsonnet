// The span graph on the open corpus, for two CPU cores.
local small = import '../lib/small_corpus.libsonnet';

small.base {
  model+: small.span_graph_extras {
    type: 'lsgn_span_graph',
    encoder: { type: 'lsgn_highway_bilstm', input_size: 450, recurrent_dropout: 0.1, dropout: 0.2 },
    lexical_dropout: 0.2,
    dropout: 0,
  },
  trainer+: { num_epochs: 12 },
}
