# Calvo 2013's experiment: three recognisers that err differently, alone and in one word graph.
corpus:
  path: domain.yaml
  note: >-
    The sentences are generated from `domain.yaml` and spoken by espeak-ng, so these figures show
    that the pipeline works, not how it does on real speech.

asr:
  # Each recogniser hears sentences and voices of its own.
  synthesis:
    speech1: {sentences: corpus, count: 600, words_a_minute: [190, 250]}
    speech2: {sentences: corpus, count: 600, words_a_minute: [190, 250]}
    speech3: {sentences: corpus, count: 600, words_a_minute: [190, 250]}
    valid: {words_a_minute: [190, 250], snr: [20, 45], voices: valid}
    test: {words_a_minute: [190, 250], snr: [20, 45], voices: test}
  trainings:
    letters: {data: [speech1], epochs: 12, config: conf/asr_quick.yaml}
    pieces: {data: [speech2], epochs: 12, config: conf/asr_quick.yaml, units: bpe, pieces: 100}
    blstm: {data: [speech3], epochs: 12, config: conf/asr_blstm.yaml}
  sources:
    letters: {model: letters, beam: 6, ctc_weight: 0.8}
    pieces: {model: pieces, beam: 6, ctc_weight: 0.8}
    blstm: {model: blstm, beam: 6, ctc_weight: 0.8}

inputs:
  letters: {sources: [letters], nbest: 1}
  pieces: {sources: [pieces], nbest: 1}
  blstm: {sources: [blstm], nbest: 1}
  rover: {sources: [letters, pieces, blstm], nbest: 1, rover: true}
  three: {sources: [letters, pieces, blstm], nbest: 1}
  three_nbest: {sources: [letters, pieces, blstm]}

systems: [rule, concepts]
