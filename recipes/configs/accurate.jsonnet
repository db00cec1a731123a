local base = import '../../training_configs/span_graph/english_accurate.jsonnet';
base + (import 'whole_job.libsonnet') + (import 'going_on.libsonnet') + {
  train_data_path: [std.extVar('SRL_TRAIN'), std.extVar('SRL_COPIES')],
  dataset_reader+: { headline_copies: 0.06 },
  embedder+:: { cache_frozen_layers: !$.on_gpu },
  encoder_rate:: 7e-4,
  rate:: 7e-4,
  model+: {
    beams+: { least_predicate_probability: 0.02 },
    heads+: { claims+: { hidden_dim: 512, pointer_dim: 128 } },
  },
  data_loader+: { batch_sampler+: { max_tokens: 3000 } },
  trainer+: { num_epochs: 5, learning_rate_scheduler+: { warmup_steps: 60 } },
}
