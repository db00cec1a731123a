// The third stage of the model `fast`: one short epoch on gold alone.
(import 'english_fast_stage2.jsonnet') {
  inherited:: '.*',
  train_data_path: std.extVar('SRL_TRAIN'),
  encoder_rate:: 1.2e-4,
  // The last two act only at prediction, and were chosen on dev.
  model+: { happened_loss_weight: 4, null_score: 0.4, least_predicate_probability: 0.1 },
  trainer+: {
    optimizer+: { lr: 4e-4, parameter_groups: [super.parameter_groups[0], [super.parameter_groups[1][0], { lr: 1.5e-3 }]] },
    learning_rate_scheduler+: { warmup_steps: 30 },
  },
}
