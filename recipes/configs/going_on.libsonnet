// Goes on from the unpacked archive SRL_START, which lacks only the new layers.
local start = std.extVar('SRL_START');
local new_layers = 'claims|trees\\.to_parent';
{
  vocabulary: { type: 'from_files', directory: start + '/vocabulary' },
  model+: {
    initializer: { regexes: [['^(?!' + new_layers + ')', { type: 'pretrained', weights_file_path: start + '/weights.th' }]] },
  },
  trainer+: {
    optimizer+: {
      lr: $.rate,
      parameter_groups: [
        [['\\.transformer\\.'], { lr: $.encoder_rate }],
        [['senses\\.(feature|own|evidence|distance)_embedding', '^(?!claims).*_bias\\.weight'], { lr: 3 * $.rate }],
        [['^(' + new_layers + ')'], { lr: 2e-3 }],
      ],
    },
  },
}
