// A small student: it learns from the gold corpus, and from text that `lsgn-srl teach` has labelled.
local english = import '../lib/english.libsonnet';
local gold = std.extVar('SRL_TRAIN');

english('intfloat/e5-small-v2', 'ffb93f3bd4047442299a41ebb6fa998a38507c52') {
  train_data_path: [gold, gold, std.extVar('SRL_TAUGHT')],
  embedder+:: { frozen: ['word_embeddings'], transformer_kwargs: { num_hidden_layers: 6 } },
  encoder_rate:: 4e-4,
  model+: { hidden_dim: 192, imitation_loss_weight: 4 },
  data_loader+: { batch_sampler+: { max_tokens: 1000 } },
  trainer+: { num_epochs: 3, checkpointer+: { save_every_num_seconds: 600 } },
}
