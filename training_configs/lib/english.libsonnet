// What the two English models share: a span graph that knows PropBank, trained on a CPU or a GPU.
local transformer = import 'transformer.libsonnet';

function(encoder, revision) transformer.span_graph('lsgn_corpus', encoder) {
  pretrained+:: { revision: revision },
  embedder:: { skip_padding: true },
  // Training sentences are short, so the encoder never learns to use later positions.
  reader+:: { token_indexers+: { pieces+: { window: 128 } } },
  dataset_reader+: { casual_copies: 0.06 },
  model+: {
    text_field_embedder+: { token_embedders+: { pieces+: $.embedder } },
    senses: { type: 'propbank' },
    beams+: { particles: true },
    proposer: { type: 'rotary', per_word: 2 },
    second_pass: { type: 'attention', spans: 8 },
    unique_core_roles: true,
    arithmetic: { cheap_dropout: true },
  },
  data_loader+: { batch_sampler+: { max_tokens: 500 } },
  trainer+: {
    optimizer+: {
      // Few batches hold any one roleset or feature, so their vectors take longer steps.
      parameter_groups+: [[['senses\\.(feature|own|evidence|distance)_embedding', '_bias\\.weight'], { lr: 4e-3 }]],
    },
    learning_rate_scheduler+: { warmup_steps: 100 },
  },
}
