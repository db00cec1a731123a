local base = import '../../training_configs/span_graph/english_fast.jsonnet';
base + (import 'whole_job.libsonnet') + (import 'going_on.libsonnet') + {
  pretrained+:: { model_name: std.extVar('SRL_ENCODER'), revision: null },
  train_data_path: std.extVar('SRL_TAUGHT') + '/' + std.extVar('SRL_RUN'),
  dataset_reader+: { headline_copies: 0.03, casual_copies: 0.02, shard_by_file: true },
  // Text that is seen once or twice needs no dropout in the encoder.
  embedder+:: { transformer_kwargs: { hidden_dropout_prob: 0 } },
  encoder_rate:: 4e-4,
  rate:: 8e-4,
  model+: {
    lexical_dropout: 0,
    arithmetic+: { fixed_scales: true },
    beams+: { least_predicate_probability: 0.1 },
  },
  data_loader+: {
    batch_sampler+: { max_tokens: 4000 },
    batches_per_epoch: 640,
    max_instances_in_memory: 4000,
    num_workers: if $.on_gpu then 6 else 0,
  },
  trainer+: { num_epochs: 3 },
}
