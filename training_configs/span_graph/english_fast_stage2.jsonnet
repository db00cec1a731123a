// The second stage of the model `fast`. It starts from what recipes/narrow.py makes of the first.
(import 'english_fast.jsonnet') + (import '../lib/second_stage.libsonnet') + {
  embedder+:: {
    transformer_kwargs+: { intermediate_size: 896, hidden_act: 'relu', ignore_mismatched_sizes: true },
  },
  encoder_rate:: 3e-4,
  dataset_reader+: { headline_copies: 0.04, casual_copies: 0.03 },
  model+: { fixed_scales: true },
  trainer+: { num_epochs: 1 },
}
