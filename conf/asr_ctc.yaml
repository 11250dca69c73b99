# A recogniser with CTC alone, which learns synthesised speech in a few minutes. Its learning rate
# falls over 1,200 steps, the length of egs/navigation's fine-tuning, and then starts again lower.
normalize: global_mvn
encoder: conformer
encoder_conf:
  output_size: 80
  attention_heads: 2
  linear_units: 192
  num_blocks: 2
  input_layer: conv2d
  rel_pos_type: latest
  use_cnn_module: true
  cnn_module_kernel: 7
  dropout_rate: 0.0
  positional_dropout_rate: 0.0
model_conf: {ctc_weight: 1.0, report_cer: false, report_wer: false}

batch_type: length
batch_bins: 2200
optim: adamw
optim_conf: {lr: 0.004, betas: [0.9, 0.98], weight_decay: 0.05, fused: true}
scheduler: CosineAnnealingWarmupRestarts
scheduler_conf: {first_cycle_steps: 1220, warmup_steps: 100, max_lr: 0.004, min_lr: 0.0001, gamma: 0.3}
keep_nbest_models: [1, 2]
