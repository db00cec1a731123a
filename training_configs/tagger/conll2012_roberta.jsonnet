(import '../lib/transformer.libsonnet').tagger('lsgn_conll2012')
