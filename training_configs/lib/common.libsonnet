// What every config shares. Data paths come from the environment.
{
  train_data_path: std.extVar('SRL_TRAIN'),
  validation_data_path: std.extVar('SRL_DEV'),
  datasets_for_vocab_creation: ['train'],

  reader:: { type: 'lsgn_corpus' },
  dataset_reader: self.reader,
  validation_dataset_reader: self.reader,

  data_loader: { type: 'lsgn_loader' },
  validation_data_loader: {
    type: 'lsgn_loader',
    batch_sampler: { type: 'lsgn_batches', max_tokens: 1500, by_length: true, shuffle: false },
  },

  // Without a `cuda_device`, AllenNLP takes the first GPU if there is one.
  trainer: { validation_metric: '+f1-measure-overall', checkpointer: { keep_most_recent_by_count: 1 } },
}
