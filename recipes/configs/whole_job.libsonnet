// What a shipped model learns beside its frames: heads, `happened` and names.
{
  dataset_reader+: { trees: std.extVar('SRL_TREES'), names: std.extVar('SRL_NAMES') },
  embedder+:: { train_in_bfloat16: std.extVar('SRL_BFLOAT16') == 'yes' },
  model+: {
    head_loss_weight: 0.3,
    happened_loss_weight: 4,
    name_loss_weight: 2,
    longest_stretch: 256,  // It acts only at prediction.
  },
  trainer+: { checkpointer+: { save_every_num_seconds: 600 } },
}
