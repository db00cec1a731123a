// Settings for a corpus of some ten thousand sentences, and a budget of minutes.
local common = import 'common.libsonnet';

{
  // Frozen word vectors and a character CNN, 450 numbers a word.
  base: common {
    local vectors = std.extVar('SRL_VECTORS'),
    reader+:: {
      token_indexers: { words: { type: 'single_id' }, characters: { type: 'lsgn_characters' } },
    },
    vocabulary: { pretrained_files: { tokens: vectors }, min_pretrained_embeddings: { tokens: 100000 } },
    model: {
      text_field_embedder: {
        token_embedders: {
          words: { type: 'lsgn_word_vectors', embedding_dim: 300, pretrained_file: vectors, vector_length: 8 },
          characters: { type: 'lsgn_characters' },
        },
      },
    },
    data_loader+: { batch_sampler: { type: 'lsgn_batches', max_tokens: 500, by_length: true } },
    trainer+: {
      grad_norm: 5,
      optimizer: { type: 'adam', lr: 0.003, betas: [0.9, 0.98] },
      learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 200 },
    },
  },

  span_graph_extras: {
    beams: { extra_slots: 2, keep_gold: true },
    pairs: { type: 'mlp', distance: true, product: true },
    losses: [{ type: 'pairs' }, { type: 'unary' }, { type: 'syntax', weight: 0.3 }],
  },
}
