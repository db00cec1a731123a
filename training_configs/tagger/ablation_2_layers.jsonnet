(import '../lib/tagger_paper.libsonnet').tagger('lsgn_conll2005', encoder={ num_layers: 2 })
