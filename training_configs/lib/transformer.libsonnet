// Each model on a fine-tuned Hugging Face encoder. These are meant for a GPU.
local common = import 'common.libsonnet';
local small = import 'small_corpus.libsonnet';

// `encoder` is a name or a folder, and `size` its hidden size.
local base(reader, encoder) = common {
  pretrained:: { type: 'lsgn_transformer', model_name: encoder },
  encoder_rate:: 3e-5,
  reader:: { type: reader, token_indexers: { pieces: $.pretrained } },
  model: { text_field_embedder: { token_embedders: { pieces: $.pretrained } }, lexical_dropout: 0.1 },
  data_loader+: { batch_sampler: { type: 'lsgn_batches', max_tokens: 1000, by_length: true } },
  trainer+: {
    num_epochs: 20,
    grad_norm: 1,
    optimizer: {
      type: 'adamw',
      lr: 1e-3,
      betas: [0.9, 0.98],
      parameter_groups: [[['\\.transformer\\.'], { lr: $.encoder_rate }]],
    },
    learning_rate_scheduler: { type: 'linear_with_warmup', warmup_steps: 500 },
  },
};

{
  span_graph(reader, encoder='FacebookAI/roberta-base'): base(reader, encoder) {
    model+: small.span_graph_extras { type: 'lsgn_span_graph', hidden_dim: 256, dropout: 0.1, senses: { type: 'learned' } },
  },

  // The transformer reads a sentence once; a shallow LSTM then reads it once a predicate.
  tagger(reader, encoder='FacebookAI/roberta-base', size=768): base(reader, encoder) {
    model+: {
      type: 'lsgn_bio_tagger',
      indicator_std: 1,
      predict_senses: true,
      encoder: {
        type: 'lsgn_alternating_highway_lstm',
        input_size: size + 100,
        hidden_size: 300,
        num_layers: 2,
        recurrent_dropout_probability: 0.1,
      },
    },
  },

  detector(reader, encoder='FacebookAI/roberta-base'): base(reader, encoder) {
    model+: { type: 'lsgn_predicate_detector' },
    trainer+: { num_epochs: 5, validation_metric: '+f1-measure-predicates' },
  },
}
