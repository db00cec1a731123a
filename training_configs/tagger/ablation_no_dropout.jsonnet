(import '../lib/tagger_paper.libsonnet').tagger('lsgn_conll2005', encoder={ recurrent_dropout_probability: 0 })
