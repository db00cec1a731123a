// The paper's span graph, with a loss on each predicate's whole set of arguments.
(import 'ewt_paper.jsonnet') { model+: { losses: [{ type: 'semi_markov' }] } }
