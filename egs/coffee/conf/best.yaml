# A second recogniser joins the word graph, with the vote that it earns on valid.
asr:
  sources:
    whisper: {model: openai/whisper-base, beam: 6, bias_weight: [0.6, 1], tuning_utterances: 50}

inputs:
  speech: {sources: [speech]}
  whisper: {sources: [whisper]}
  both: {sources: [speech, whisper]}
pack_inputs: [speech, both]
