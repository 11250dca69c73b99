# A third, larger recogniser joins the word graph.
asr:
  sources:
    whisper_base: {model: openai/whisper-base, beam: 6, bias_weight: [0.3, 0.6, 1]}

inputs:
  whisper_base: {sources: [whisper_base]}
  three: {sources: [whisper, wav2vec2, whisper_base]}
pack_inputs: [three]
