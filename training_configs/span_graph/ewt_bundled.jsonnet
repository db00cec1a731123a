// A small encoder on the open corpus alone. Half of it stays frozen, and need not be stored.
local transformer = import '../lib/transformer.libsonnet';

transformer.span_graph('lsgn_corpus', encoder='intfloat/e5-small-v2') {
  pretrained+:: { revision: 'ffb93f3bd4047442299a41ebb6fa998a38507c52' },
  encoder_rate:: 3e-4,
  // Training sentences are short, so the encoder never learns to use later positions.
  reader+:: { token_indexers+: { pieces+: { window: 96 } } },
  model+: {
    unique_core_roles: true,
    text_field_embedder+: {
      token_embedders+: { pieces+: { frozen: ['^embeddings', 'layer\\.[0-5]\\.'] } },
    },
  },
  trainer+: { num_epochs: 18, learning_rate_scheduler+: { warmup_steps: 150 } },
}
