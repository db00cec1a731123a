// The paper's tagger, with half of its layers at half the width, on the open corpus: an hour of one core.
local small = import '../lib/small_corpus.libsonnet';

small.base {
  dataset_reader+: { per_predicate: true, max_length: 100 },
  model+: {
    type: 'lsgn_bio_tagger',
    indicator_dim: 50,
    indicator_std: 1,
    lexical_dropout: 0.1,
    decoding: { method: 'viterbi', anchor_verb: false },
    encoder: {
      type: 'lsgn_alternating_highway_lstm',
      input_size: 450 + 50,
      hidden_size: 150,
      num_layers: 4,
      recurrent_dropout_probability: 0.1,
    },
  },
  data_loader+: { batch_sampler+: { max_tokens: 1200 } },
  trainer+: { num_epochs: 20 },
}
