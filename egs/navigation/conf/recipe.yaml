corpus:
  path: domain.yaml
  note: >-
    The sentences are generated from `domain.yaml` and spoken by espeak-ng, so these figures show
    that the pipeline works, not how it does on real speech.

asr:
  synthesis:
    general: {sentences: conf/general_zh.yaml, count: 1200, words_a_minute: [170, 240]}
    general_valid: {sentences: conf/general_zh.yaml, count: 100, words_a_minute: [170, 240], voices: valid}
    # The recogniser and the LM get sentences of their own, so their errors on train are honest.
    asr_train: {sentences: corpus, count: 2000, words_a_minute: [170, 240]}
    train: {words_a_minute: [170, 240], snr: [15, 40]}
    valid: {words_a_minute: [170, 240], snr: [15, 40], voices: valid}
    test: {words_a_minute: [170, 240], snr: [15, 40], voices: test}
  trainings:
    pretrain: {data: [general], valid: general_valid, config: conf/asr_quick.yaml, epochs: 6}
    finetune: {start: pretrain, data: [asr_train], config: conf/asr_quick.yaml, epochs: 10}
  lm_data: [asr_train]
  lm: {epochs: 6}
  sources:
    pretrained: {model: pretrain, ctc_weight: 0.8}
    finetuned: {model: finetune, ctc_weight: 0.8, lm_weight: [0, 0.3, 0.6], tuning_utterances: 100}
  rescore: {source: finetuned}
  encoder: finetuned

inputs:
  pretrained: {sources: [pretrained]}
  finetuned: {sources: [finetuned]}
  rescored: {sources: [rescored]}
pack_inputs: [rescored]

defaults:
  tagger: {embeddings: none, epochs: 8}
  linker: {embeddings: none, epochs: 8}

catalogue:
  crf_lf_af_ee: {base: crf_lf_ee, acoustic: mean}

systems: [rule, crf_lf_ee, crf_lf_af_ee, linker]
