local base = import '../../training_configs/span_graph/english_fast.jsonnet';
local gold = std.extVar('SRL_TRAIN');
base + (import 'whole_job.libsonnet') + (import 'going_on.libsonnet') + {
  train_data_path: [gold, gold, std.extVar('SRL_TAUGHT'), std.extVar('SRL_DENIALS')],
  dataset_reader+: { headline_copies: 0.03, casual_copies: 0.02 },
  // The released encoder is narrow, and has ReLU. Text that is seen once needs no dropout in it.
  embedder+:: {
    transformer_kwargs+: {
      intermediate_size: 896,
      hidden_act: 'relu',
      ignore_mismatched_sizes: true,
      hidden_dropout_prob: 0,
    },
  },
  encoder_rate:: 2e-4,
  model+: {
    fixed_scales: true,
    lexical_dropout: 0,
    // These three act only at prediction, and were chosen on dev.
    null_score: 0.2,
    bare_verb_discount: 1.5,
    least_predicate_probability: 0.1,
  },
  data_loader+: { batch_sampler+: { max_tokens: 900 } },
  trainer+: { num_epochs: 1 },
}
