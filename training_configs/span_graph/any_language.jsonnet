// For any language. SRL_ENCODER is a Hugging Face name or a folder, and SRL_LANGUAGE spaCy's code.
(import '../lib/transformer.libsonnet').span_graph('lsgn_corpus', std.extVar('SRL_ENCODER')) {
  reader+:: { language: std.extVar('SRL_LANGUAGE') },
  // If the corpus has rolesets, the senses can be 'learned'.
  model+: { senses: { type: 'none' }, proposer: { type: 'rotary', per_word: 2 } },
}
