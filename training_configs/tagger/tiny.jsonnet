(import '../lib/tiny.libsonnet') {
  dataset_reader+: { per_predicate: true },
  model+: { type: 'lsgn_bio_tagger', indicator_dim: 8, indicator_std: 1, encoder+: { input_size: 24 + 8 } },
}
