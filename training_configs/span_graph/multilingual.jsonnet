// The recipe of the model `multilingual`: adapters in XLM-RoBERTa, trained on English alone.
local english = import '../lib/english.libsonnet';
local gold = std.extVar('SRL_TRAIN');

english('FacebookAI/xlm-roberta-base', 'e73636d4f797dec63c3081bb6ed5c7b0bb3f2089') {
  train_data_path: [gold, gold, std.extVar('SRL_TAUGHT')],
  reader+:: { language: 'auto' },
  dataset_reader+: { annotations: [{ type: 'trees', path: std.extVar('SRL_TREES') }], casual_copies: 0 },
  embedder+:: {
    adapter_rank: 64,
    frozen: ['^embeddings', 'layer\\.[0-2]\\.'],
    cache_frozen_layers: true,
    transformer_kwargs: { num_hidden_layers: 9 },
  },
  encoder_rate:: 6e-4,
  model+: {
    // Rolesets and particles are English.
    senses: { type: 'none' },
    beams+: { particles: false },
    heads: {
      trees: { type: 'trees', weight: 0.3, joint: false },
      happened: { type: 'happened', weight: 2 },
      imitation: { type: 'imitation', weight: 4 },
    },
    // In other languages the model is too shy without this null score.
    decoding: { longest_stretch: 256, null_score: -1 },
  },
  data_loader+: { batch_sampler+: { max_tokens: 400 } },
  trainer+: {
    num_epochs: 1,
    optimizer+: { parameter_groups: [super.parameter_groups[0], [['_bias\\.weight'], { lr: 4e-3 }]] },
    checkpointer+: { save_every_num_seconds: 900 },
  },
}
