# Adds the same recognisers with no bias, to show what the bias is worth.
asr:
  sources:
    whisper_unbiased: {model: openai/whisper-tiny, beam: 6}
    wav2vec2_unbiased: {model: facebook/wav2vec2-base-960h, beam: 16}
inputs:
  whisper_unbiased: {sources: [whisper_unbiased]}
  wav2vec2_unbiased: {sources: [wav2vec2_unbiased]}
