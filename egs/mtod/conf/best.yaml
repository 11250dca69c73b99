# The linker on a pretrained multilingual encoder.
catalogue:
  linker_minilm:
    base: linker
    encoder:
      model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      learning_rate: 0.0001
    dropout: 0.2
    epochs: 8
    patience: 2

systems: [linker_minilm]
