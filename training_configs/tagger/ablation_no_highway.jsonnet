(import '../lib/tagger_paper.libsonnet').tagger('lsgn_conll2005', encoder={ use_highway: false })
