// The predicate detector on the open corpus, for two CPU cores.
local small = import '../lib/small_corpus.libsonnet';

small.base {
  model+: {
    type: 'lsgn_predicate_detector',
    lexical_dropout: 0.2,
    encoder: {
      type: 'lsgn_alternating_highway_lstm',
      input_size: 450,
      hidden_size: 100,
      num_layers: 2,
      recurrent_dropout_probability: 0.1,
    },
  },
  trainer+: { num_epochs: 8, validation_metric: '+f1-measure-predicates' },
}
