// The fourth stage of the model `fast`: more taught text. Seen once, it needs no dropout in the encoder.
(import 'english_fast_stage3.jsonnet') {
  train_data_path: [std.extVar('SRL_TRAIN'), std.extVar('SRL_TAUGHT')],
  embedder+:: { transformer_kwargs+: { hidden_dropout_prob: 0 } },
  encoder_rate:: 2e-4,
  model+: { lexical_dropout: 0 },
  trainer+: {
    optimizer+: { lr: 5e-4 },
    learning_rate_scheduler+: { warmup_steps: 100 },
    checkpointer+: { save_every_num_seconds: 900 },
  },
}
