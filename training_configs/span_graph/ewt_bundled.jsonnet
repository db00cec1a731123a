// The recipe of the bundled English model. Half of the encoder stays frozen, and is not stored.
local transformer = import '../lib/transformer.libsonnet';

transformer.span_graph('lsgn_corpus', encoder='intfloat/e5-small-v2') {
  encoder_rate:: 2e-4,
  model+: {
    text_field_embedder+: {
      token_embedders+: { pieces+: { frozen: ['^embeddings', 'layer\\.[0-5]\\.'] } },
    },
  },
  data_loader+: { batch_sampler+: { max_tokens: 2000 } },
  trainer+: { num_epochs: 15, learning_rate_scheduler+: { warmup_steps: 200 } },
}
