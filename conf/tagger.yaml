# Small taggers for a CPU. docs/configuration.md lists every key; tagger_li2019.yaml is paper-size.
defaults:
  tagger: &small
    embedding_size: 100
    hidden: 128
    learning_rate: 0.004
    epochs: 25
    patience: 5
  linker: *small
