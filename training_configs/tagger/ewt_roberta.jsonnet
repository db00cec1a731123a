(import '../lib/transformer.libsonnet').tagger('lsgn_corpus')
