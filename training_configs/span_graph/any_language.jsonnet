// For any language. SRL_ENCODER is a Hugging Face name or a folder, and SRL_LANGUAGE spaCy's code.
(import '../lib/transformer.libsonnet').span_graph('lsgn_corpus', std.extVar('SRL_ENCODER')) {
  reader+:: { language: std.extVar('SRL_LANGUAGE') },
  // Set predict_senses if the corpus has rolesets.
  model+: { predict_senses: false, proposals_per_word: 2 },
}
