# From the release's recordings, in audio/slurp_real/. The linker learns from the recogniser's errors.
asr:
  trainings:
    finetune: {start: nvidia/parakeet-ctc-0.6b, epochs: 3, batch_size: 32}
  sources:
    speech: {model: finetune, bias_weight: [0, 0.2, 0.4]}

inputs:
  speech: {sources: [speech]}
pack_inputs: [speech]
