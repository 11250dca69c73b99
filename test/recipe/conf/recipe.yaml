corpus: {path: domain.yaml}
systems: [rule, crf_lf_ee]
embeddings: {hidden: 8, epochs: 1}
defaults:
  tagger: {embedding_size: 24, hidden: 24, epochs: 4, learning_rate: 0.02, batch_size: 16}
  linker: {embedding_size: 24, hidden: 24, epochs: 4, learning_rate: 0.02, batch_size: 16, folds: 2}
