// What a shipped model learns beside its frames: trees, names and claims.
local file(type, variable) = { type: type, path: std.extVar(variable) };
local trees(split) = { type: 'trees', path: std.extVar('SRL_CORPUS') + '/' + split + '.conllu' };
{
  on_gpu:: std.extVar('SRL_DEVICE') == 'cuda',
  // Runs differ in the order of their batches, and not in their first weights.
  random_seed: std.parseInt(std.extVar('SRL_RUN')),
  dataset_reader+: {
    annotations: [trees('train'), file('names', 'SRL_NAMES'), file('claims', 'SRL_CLAIMS'), file('claims', 'SRL_IMPLICATIVES')],
  },
  validation_dataset_reader+: {
    annotations: [trees('dev'), file('names', 'SRL_NAMES_DEV'), file('claims', 'SRL_CLAIMS_DEV')],
  },
  embedder+:: { train_in_bfloat16: std.extVar('SRL_BFLOAT16') == 'yes' },
  model+: {
    heads+: {
      trees: { type: 'trees', weight: 0.3 },
      names: { type: 'names', weight: 2 },
      claims: { type: 'claims', weight: 1 },
    },
  },
  validation_data_loader+: { batch_sampler+: { max_tokens: if $.on_gpu then 6000 else 1500 } },
  trainer+: {
    cuda_device: if $.on_gpu then 0 else -1,
    use_amp: $.on_gpu,
    validation_metric: ['+f1-measure-overall', '+accuracy-claims'],
    checkpointer+: { save_every_num_seconds: 600 },
  },
}
