(import '../lib/tagger_paper.libsonnet').detector('lsgn_conll2005')
