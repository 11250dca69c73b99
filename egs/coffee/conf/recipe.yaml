corpus:
  where: Get it with `git clone https://github.com/Picovoice/speech-to-intent-benchmark`.
  # --noise 6 mixes the benchmark's kitchen noise into the test set, at that many dB.
  options: {noise: none}
  note: "`test` is real speech. `valid` is synthesised from held-out text sentences, and picks every weight."

asr:
  synthesis:
    valid: {voices: valid, words_a_minute: [130, 170]}
  sources:
    whisper: {model: openai/whisper-tiny, beam: 6, bias_weight: [0.3, 0.6, 1]}
    wav2vec2: {model: facebook/wav2vec2-base-960h, beam: 16, bias_weight: [1, 2, 3]}

inputs:
  whisper: {sources: [whisper]}
  wav2vec2: {sources: [wav2vec2]}
  both: {sources: [whisper, wav2vec2]}
pack_inputs: [both]

defaults:
  tagger: {embeddings: none}
  linker: {embeddings: none, epochs: 15, train_on: [transcript, simulated]}

systems: [crf_lf_ee, linker]
