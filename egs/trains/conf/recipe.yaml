# Calvo 2013's experiment: three recognisers that err differently, alone and in one word graph.
corpus:
  path: domain.yaml
  note: >-
    The sentences are generated from `domain.yaml` and spoken by espeak-ng, so these figures show
    that the pipeline works, not how it does on real speech.

asr:
  synthesis:
    asr_train: {sentences: corpus, count: 3000, words_a_minute: [170, 240]}
    valid: {words_a_minute: [170, 240], snr: [20, 45], voices: valid}
    test: {words_a_minute: [170, 240], snr: [20, 45], voices: test}
  # They differ in their units or their encoders.
  trainings:
    letters: {data: [asr_train], epochs: 6, config: conf/asr_quick.yaml}
    pieces: {data: [asr_train], epochs: 6, config: conf/asr_quick.yaml, units: bpe, pieces: 100}
    blstm: {data: [asr_train], epochs: 6, config: conf/asr_blstm.yaml}
  lm_data: [asr_train]
  sources:
    letters: {model: letters, ctc_weight: 0.8, bias_weight: [0, 0.5, 1], tuning_utterances: 60}
    pieces: {model: pieces, ctc_weight: 0.8, bias_weight: [0, 0.5, 1], tuning_utterances: 60}
    blstm: {model: blstm, ctc_weight: 0.8, bias_weight: [0, 0.5, 1], tuning_utterances: 60}

inputs:
  letters: {sources: [letters], nbest: 1}
  pieces: {sources: [pieces], nbest: 1}
  blstm: {sources: [blstm], nbest: 1}
  rover: {sources: [letters, pieces, blstm], nbest: 1, rover: true}
  three: {sources: [letters, pieces, blstm], nbest: 1}
  three_nbest: {sources: [letters, pieces, blstm]}

defaults:
  linker: {embeddings: none, epochs: 8, train_on: [transcript, simulated]}

systems: [rule, concepts, linker]
