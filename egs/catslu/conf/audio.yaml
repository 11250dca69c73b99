# The paper's audio experiments. They need the release's audios/ and test set, and a GPU:
#   run.sh --config conf/audio.yaml --pretrain DIR --ngpu 1
# DIR is AISHELL-1, or any Kaldi data directory of Mandarin.
corpus:
  options: {pretrain: ""}

asr:
  features: {bins: 80, speeds: [0.9, 1.0, 1.1]}
  trainings:
    pretrain: {data: [pretrain], valid: pretrain_valid, config: conf/asr_li2019.yaml, epochs: 30}
    finetune: {start: pretrain, config: conf/asr_li2019.yaml, epochs: 30}
  lm: {config: conf/asr_lm_large.yaml, epochs: 30}
  sources:
    pretrained: {model: pretrain, ctc_weight: 0.3}
    finetuned: {model: finetune, ctc_weight: [0.1, 0.3, 0.5], lm_weight: [0, 0.3, 0.6]}
  rescore: {source: finetuned, given: given}
  encoder: finetuned

inputs:
  pretrained: {sources: [pretrained]}
  finetuned: {sources: [finetuned]}
  rescored: {sources: [rescored], nbest: 1}
pack_inputs: [given, rescored]

catalogue:
  # Table 3's "+EE +LF +AF". The paper picks last, max or mean on its validation set.
  blstm_lf_af_ee: {base: blstm_lf_ee, acoustic: mean}
  crf_lf_af_ee: {base: crf_lf_ee, acoustic: mean}
  focus_lf_af_ee: {base: focus_lf_ee, acoustic: mean}
  # Table 4. Systems 2 to 4 train on dev too, so only test scores them.
  system1: {base: crf_lf_ee, inputs: [given]}
  system2: {base: system1, train_sets: [train, dev]}
  system3: {base: system2, inputs: [rescored]}
  system4: {base: system3, acoustic: mean}

systems: [system1, system2, system3, system4]
all_systems:
  [rule, blstm, blstm_ee, blstm_lf_ee, blstm_lf_af_ee, crf, crf_ee, crf_lf_ee, crf_lf_af_ee, focus,
   focus_ee, focus_lf_ee, focus_lf_af_ee, system1, system2, system3, system4]
