(import '../lib/tiny.libsonnet') {
  model+: (import '../lib/small_corpus.libsonnet').span_graph_extras {
    type: 'lsgn_span_graph',
    encoder: { type: 'lsgn_highway_bilstm', input_size: 24, hidden_size: 12, num_layers: 2, recurrent_dropout: 0, dropout: 0 },
    hidden_dim: 24,
    lexical_dropout: 0,
    dropout: 0,
  },
}
