// The first stage of the model `fast`: a small student of the gold corpus and of `lsgn-srl teach`.
local english = import '../lib/english.libsonnet';
local gold = std.extVar('SRL_TRAIN');

english('intfloat/e5-small-v2', 'ffb93f3bd4047442299a41ebb6fa998a38507c52') {
  train_data_path: [gold, gold, std.extVar('SRL_TAUGHT')],
  embedder+:: { frozen: ['word_embeddings'], transformer_kwargs: { num_hidden_layers: 6 } },
  encoder_rate:: 4e-4,
  model+: { hidden_dim: 192, heads: { imitation: { type: 'imitation', weight: 16 } } },
  data_loader+: { batch_sampler+: { max_tokens: 600 } },
  trainer+: { num_epochs: 3 },
}
