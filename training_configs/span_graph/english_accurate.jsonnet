// The first stage of the model `accurate`: low-rank adapters in RoBERTa's upper layers.
local english = import '../lib/english.libsonnet';

english('FacebookAI/roberta-base', 'e2da8e2f811d1448a5b465c236feacd80ffbac7b') {
  embedder+:: { adapter_rank: 64, frozen: ['^embeddings', 'layer\\.[0-2]\\.'], cache_frozen_layers: true },
  encoder_rate:: 6e-4,
  // These act only at prediction, and were chosen on dev.
  model+: { decoding: { null_score: 0.5 }, senses+: { unseen_bonus: 1 } },
  trainer+: { num_epochs: 4 },
}
