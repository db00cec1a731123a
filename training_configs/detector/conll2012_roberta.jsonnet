(import '../lib/transformer.libsonnet').detector('lsgn_conll2012')
