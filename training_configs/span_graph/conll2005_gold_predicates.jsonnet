(import '../lib/span_graph_paper.libsonnet')('lsgn_conll2005', gold_predicates=true)
