(import '../lib/tiny.libsonnet') {
  model+: { type: 'lsgn_predicate_detector' },
  trainer+: { validation_metric: '+f1-measure-predicates' },
}
