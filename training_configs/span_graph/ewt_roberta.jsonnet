(import '../lib/transformer.libsonnet').span_graph('lsgn_corpus')
