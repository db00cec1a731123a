// The last stage of the model `fast`: gold again, with a few hundred taught lines.
local taught = std.extVar('SRL_TAUGHT');

(import 'english_fast_stage3.jsonnet') {
  train_data_path: [std.extVar('SRL_TRAIN'), taught, taught],
  encoder_rate:: 8e-5,
}
