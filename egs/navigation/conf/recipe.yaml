corpus:
  path: domain.yaml
  note: >-
    The sentences are generated from `domain.yaml` and spoken by espeak-ng, so these figures show
    that the pipeline works, not how it does on real speech.

asr:
  synthesis:
    general: {sentences: characters.yaml, count: 4500, words_a_minute: [170, 240], snr: [15, 45], formants: [0.9, 1.35]}
    general_valid: {sentences: characters.yaml, count: 60, words_a_minute: [170, 240], voices: valid}
    # The recogniser and the LMs get sentences of their own, so their errors on train are honest.
    asr_train: {sentences: corpus, count: 2000, words_a_minute: [170, 240], snr: [15, 45], formants: [0.9, 1.35]}
    train: {words_a_minute: [170, 240], snr: [5, 30], formants: [0.85, 1.45]}
    valid: {words_a_minute: [170, 240], snr: [15, 40], voices: valid}
    test: {words_a_minute: [170, 240], snr: [15, 40], voices: test}
  features: {bins: 32}
  trainings:
    pretrain: {data: [general], valid: general_valid, config: conf/asr_ctc.yaml, epochs: 8}
    finetune: {start: pretrain, data: [asr_train], config: conf/asr_ctc.yaml, epochs: 6}
    scratch: {data: [asr_train], config: conf/asr_ctc.yaml, epochs: 6}
  lm_data: [asr_train]
  lm: {epochs: 4}
  sources:
    # No language model guides the search, so the table shows what the later steps repair.
    scratch: {model: scratch, beam: 5}
    pretrained: {model: pretrain, beam: 5}
    finetuned: {model: finetune}
  rescore: {source: finetuned}
  encoder: finetuned

inputs:
  scratch: {sources: [scratch], nbest: 1}
  pretrained: {sources: [pretrained], nbest: 1}
  finetuned: {sources: [finetuned], nbest: 1}
  rescored: {sources: [rescored], nbest: 1}
  graph: {sources: [rescored]}
pack_inputs: [graph]

defaults:
  tagger: {embeddings: none, epochs: 6}
  linker: {embeddings: none, epochs: 6, folds: 2}

catalogue:
  crf_lf_af_ee: {base: crf_lf_ee, acoustic: mean, inputs: [graph]}
  linker: {inputs: [transcript, rescored, graph], train_on: [transcript, graph]}

systems: [crf_lf_ee, crf_lf_af_ee, linker]

summary:
  - {title: "A recogniser of the domain's speech alone", system: crf_lf_ee, input: scratch}
  - {title: A pretrained recogniser alone, system: crf_lf_ee, input: pretrained}
  - {title: "Pretrained, then fine-tuned", system: crf_lf_ee, input: finetuned}
  - {title: Rescored by an LSTM, system: crf_lf_ee, input: rescored}
  - {title: The linker in place of the tagger, system: linker, input: rescored}
  - {title: A word graph of the ten best, system: linker, input: graph}
