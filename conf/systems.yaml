# The systems that a recipe can name. An entry has a kind, or a base entry that it changes.
catalogue:
  rule: {kind: rule}

  # Li 2019, Table 3. EE is error elimination, and LF is lexicon features.
  blstm: {kind: tagger, decoder: softmax}
  blstm_ee: {base: blstm, error_elimination: true}
  blstm_lf_ee: {base: blstm_ee, lexicon_features: true}
  crf: {kind: tagger, decoder: crf}
  crf_ee: {base: crf, error_elimination: true}
  crf_lf_ee: {base: crf_ee, lexicon_features: true}
  focus: {kind: tagger, decoder: focus}
  focus_ee: {base: focus, error_elimination: true}
  focus_lf_ee: {base: focus_ee, lexicon_features: true}

  # Calvo 2013.
  concepts: {kind: concepts}

  # One decision over the taggers, the concept decoder, sound, the word graph and the context.
  linker: {kind: linker}
  # The same on a small pretrained sentence encoder, which is picked by the language.
  pretrained_linker:
    kind: linker
    encoder: {model: auto, learning_rate: 0.0001}
    embeddings: none
    embedding_size: 16
    subwords: false
    dropout: 0.1
    substitution: 0.5
    folds: 2
  # A name for the plain linker, in recipes whose `linker` is the pretrained one.
  offline_linker: {kind: linker, epochs: 10}
