(import '../lib/tagger_paper.libsonnet').tagger('lsgn_conll2012')
