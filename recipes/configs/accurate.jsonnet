local base = import '../../training_configs/span_graph/english_accurate.jsonnet';
base + (import 'whole_job.libsonnet') + (import 'going_on.libsonnet') + {
  train_data_path: [std.extVar('SRL_TRAIN'), std.extVar('SRL_DENIALS')],
  dataset_reader+: { headline_copies: 0.06 },
  encoder_rate:: 4e-4,
  rate:: 6e-4,
  model+: { least_predicate_probability: 0.02 },
  data_loader+: { batch_sampler+: { max_tokens: 800 } },
  trainer+: { num_epochs: 2 },
}
