// The span graph on the open corpus, with the parts that help a small model, for two CPU cores.
(import 'ewt_paper.jsonnet') {
  model+: (import '../lib/small_corpus.libsonnet').span_graph_extras,
  trainer+: { num_epochs: 12 },
}
