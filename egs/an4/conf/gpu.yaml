# Aims at ESPnet's 3.6% CER: run.sh --config conf/gpu.yaml --ngpu 1. It has not been run on a GPU.
asr:
  synthesis:
    general: {count: 10000}
    spelt: {count: 10000}
  features: {bins: 80}
  trainings:
    pretrain: {config: conf/asr_conformer.yaml, epochs: 10}
    finetune: {config: conf/asr_conformer.yaml, epochs: 150}
  lm: {epochs: 30}
  sources:
    finetuned: {beam: 20}
