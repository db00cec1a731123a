// Goes on from a trained span graph, and adds heads and `happened`.
// SRL_START is the unpacked archive of the first stage, and SRL_TREES has the trees and ratings.
local start = std.extVar('SRL_START');

{
  // The weights that the first stage had.
  inherited:: '^(?!trees|happened)',
  vocabulary: { type: 'from_files', directory: start + '/vocabulary' },
  dataset_reader+: { trees: std.extVar('SRL_TREES'), headline_copies: 0.08 },
  model+: {
    head_loss_weight: 0.3,
    happened_loss_weight: 2,
    // These two act only at prediction.
    least_predicate_probability: 0.02,
    longest_stretch: 256,
    initializer: { regexes: [[$.inherited, { type: 'pretrained', weights_file_path: start + '/weights.th' }]] },
  },
}
