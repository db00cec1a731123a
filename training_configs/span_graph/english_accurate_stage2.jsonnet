// The second stage of the model `accurate`.
(import 'english_accurate.jsonnet') + (import '../lib/second_stage.libsonnet') + {
  encoder_rate:: 5e-4,
  trainer+: { num_epochs: 2 },
}
