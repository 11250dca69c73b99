corpus:
  where: Get it with `git clone https://github.com/cmusphinx/an4`.

asr:
  synthesis:
    general: {sentences: conf/general_en.yaml, count: 700, snr: [10, 40]}
    spelt: {sentences: conf/sentences.yaml, count: 900, words_a_minute: [110, 180], snr: [10, 40]}
    general_valid: {sentences: conf/general_en.yaml, count: 100, voices: valid, snr: [10, 40]}
  features: {speeds: [0.9, 1.0, 1.1]}
  trainings:
    pretrain: {data: [general, spelt], valid: general_valid, epochs: 3}
    finetune: {start: pretrain, epochs: 14}
  lm: {epochs: 15}
  sources:
    pretrained: {model: pretrain}
    finetuned:
      model: finetune
      ctc_weight: [0.4, 0.6, 0.8]
      lm_weight: [0, 0.2, 0.4]
      bias_weight: [0, 0.2, 0.4]
  rescore: {source: finetuned}

inputs:
  pretrained: {sources: [pretrained]}
  finetuned: {sources: [finetuned]}
  rescored: {sources: [rescored]}

systems: []
