(import '../lib/span_graph_paper.libsonnet')('lsgn_conll2012', gold_predicates=true)
