// He et al. 2018, appendix A.1. The model's and the encoder's defaults are the paper's too.
local common = import 'common.libsonnet';

function(reader, gold_predicates=false, elmo=false) common {
  local vectors = std.extVar('SRL_VECTORS'),  // GloVe 840B, 300-d
  local head_vectors = std.extVar('SRL_HEAD_VECTORS'),  // GloVe with a window of 2, 300-d
  local if_elmo(value, otherwise={}) = if elmo then value else otherwise,

  reader:: {
    type: reader,
    token_indexers: {
      words: { type: 'single_id' },
      head_words: { type: 'single_id' },
      characters: { type: 'lsgn_characters' },
    } + if_elmo({ elmo: { type: 'elmo_characters' } }),
  },
  // The commonest words keep their vectors even if training never sees them.
  vocabulary: { pretrained_files: { tokens: vectors }, min_pretrained_embeddings: { tokens: 400000 } },
  model: {
    type: 'lsgn_span_graph',
    gold_predicates: gold_predicates,
    text_field_embedder: {
      token_embedders: {
        words: { type: 'lsgn_word_vectors', embedding_dim: 300, pretrained_file: vectors },
        head_words: { type: 'lsgn_word_vectors', embedding_dim: 300, pretrained_file: head_vectors },
        characters: { type: 'lsgn_characters' },
      } + if_elmo({
        elmo: {
          type: 'lsgn_elmo',
          options_file: std.extVar('SRL_ELMO_OPTIONS'),
          weight_file: std.extVar('SRL_ELMO_WEIGHTS'),
          dropout: 0,
        },
      }),
    },
    encoder_inputs: ['words', 'characters'] + if_elmo(['elmo'], []),
    head_inputs: ['head_words', 'characters'],
    encoder: { type: 'lsgn_highway_bilstm', input_size: 300 + 150 + if_elmo(1024, 0) },
  },
  data_loader+: {
    batch_sampler: { type: 'lsgn_batches', max_sentences: 40, max_tokens: 700 },
    batches_per_epoch: 1000,
  },
  trainer+: {
    num_epochs: 320,  // 320,000 steps
    grad_norm: 5,
    optimizer: { type: 'adam', lr: 0.001 },
    learning_rate_scheduler: { type: 'lsgn_staircase', decay_rate: 0.999, decay_steps: 100 },
  },
}
