# Fine-tunes a small pretrained recogniser, in the place of ESPnet's: run.sh --config conf/whisper.yaml
asr:
  synthesis:
  features: {speeds: [1.0]}
  lm:
  rescore:
  trainings:
    pretrain:
    finetune: {start: openai/whisper-tiny, epochs: 1, learning_rate: 0.0001, frozen_encoder: true}
  sources:
    pretrained: {model: openai/whisper-tiny, beam: 4}
    finetuned: {beam: 4, ctc_weight: , lm_weight: , bias_weight: }

inputs:
  rescored:
