// He et al. 2017, sections 3.2 and 3.5.
local common = import 'common.libsonnet';

local base(reader) = common {
  local vectors = std.extVar('SRL_VECTORS'),  // GloVe 6B, 100-d
  reader:: { type: reader, token_indexers: { words: { type: 'single_id', lowercase_tokens: true } } },
  // Every word of GloVe has its own vector, and all others share one.
  vocabulary: {
    pretrained_files: { tokens: vectors },
    only_include_pretrained_words: true,
    min_pretrained_embeddings: { tokens: -1 },
  },
  model: {
    text_field_embedder: {
      token_embedders: { words: { type: 'embedding', embedding_dim: 100, pretrained_file: vectors } },
    },
    encoder: { type: 'lsgn_alternating_highway_lstm', recurrent_dropout_probability: 0.1 },
  },
  data_loader+: { batch_size: 80, shuffle: true },
  trainer+: { grad_norm: 1, optimizer: { type: 'adadelta', rho: 0.95, eps: 1e-6, lr: 1 } },
};

{
  tagger(reader, encoder={}): base(reader) {
    dataset_reader+: { per_predicate: true, max_length: 100 },
    model+: {
      type: 'lsgn_bio_tagger',
      encoder+: { input_size: 100 + 100, hidden_size: 300, num_layers: 8 } + encoder,
      decoding: { method: 'viterbi', anchor_verb: false },
    },
    trainer+: { num_epochs: 500 },
  },

  detector(reader): base(reader) {
    model+: {
      type: 'lsgn_predicate_detector',
      encoder+: { input_size: 100, hidden_size: 100, num_layers: 2 },
    },
    trainer+: { num_epochs: 30, validation_metric: '+f1-measure-predicates' },
  },
}
