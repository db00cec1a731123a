(import '../lib/transformer.libsonnet').detector('lsgn_corpus')
