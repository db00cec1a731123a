// The scorer of pronouns. SRL_TRAIN and SRL_DEV are folders that recipes/pronouns.py wrote, and
// SRL_VECTOR_DIM is the size of their word vectors.
{
  train_data_path: std.extVar('SRL_TRAIN'),
  validation_data_path: std.extVar('SRL_DEV'),
  dataset_reader: { type: 'lsgn_mentions' },
  model: { type: 'lsgn_pronouns', actors: true, vector_dim: std.parseInt(std.extVar('SRL_VECTOR_DIM')) },
  data_loader: { batch_size: 1, shuffle: true },
  trainer: {
    num_epochs: 12,
    grad_norm: 5,
    validation_metric: '-loss',
    optimizer: { type: 'adamw', lr: 2e-3, weight_decay: 0.1 },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 100 },
    checkpointer: { keep_most_recent_by_count: 1 },
  },
}
