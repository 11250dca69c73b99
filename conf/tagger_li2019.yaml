# The sizes and training of Li 2019, section 4, for a GPU: --config conf/tagger_li2019.yaml.
# The paper's language model read Chinese Wikipedia. Name such a file under embeddings: {text: [...]}.
defaults:
  tagger:
    embedding_size: 200
    hidden: 256
    dropout: 0.5
    learning_rate: 0.001
    clip: 5
    epochs: 50
    patience: 0
    # Our additions, turned off.
    subwords: false
    substitution: 0
    lexicon_dropout: 0
    averaging: 0

embeddings: {hidden: 256, epochs: 20}
