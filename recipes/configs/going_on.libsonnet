// Goes on from the unpacked archive SRL_START, which has all weights but the tagger of names.
local start = std.extVar('SRL_START');
{
  rate:: 5e-4,
  vocabulary: { type: 'from_files', directory: start + '/vocabulary' },
  model+: {
    initializer: { regexes: [['^(?!names)', { type: 'pretrained', weights_file_path: start + '/weights.th' }]] },
  },
  trainer+: {
    optimizer+: {
      lr: $.rate,
      parameter_groups: [
        [['\\.transformer\\.'], { lr: $.encoder_rate }],
        [['senses\\.(feature|own|evidence|distance)_embedding', '_bias\\.weight'], { lr: 3 * $.rate }],
        [['^names'], { lr: 3e-3 }],
      ],
    },
  },
}
