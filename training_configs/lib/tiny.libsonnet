// Trains in seconds on a handful of sentences, without word vectors: for trying things out.
(import 'common.libsonnet') {
  reader+:: {
    token_indexers: { words: { type: 'single_id' }, characters: { type: 'lsgn_characters' } },
  },
  model: {
    text_field_embedder: {
      token_embedders: {
        words: { type: 'embedding', embedding_dim: 12 },
        characters: { type: 'lsgn_characters', num_filters: 4 },
      },
    },
    encoder: { type: 'lsgn_alternating_highway_lstm', input_size: 24, hidden_size: 16, num_layers: 2 },
  },
  data_loader+: { batch_sampler: { type: 'lsgn_batches', max_tokens: 20 } },
  trainer+: { num_epochs: 40, grad_norm: 5, optimizer: { type: 'adam', lr: 0.02 } },
}
