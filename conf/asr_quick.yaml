# A recogniser that learns synthesised speech in minutes. That speech is varied as it is made, so
# there is no SpecAugment or dropout, which would only slow so short a training.
normalize: global_mvn
encoder: conformer
encoder_conf:
  output_size: 64
  attention_heads: 2
  linear_units: 192
  num_blocks: 2
  input_layer: conv2d
  rel_pos_type: latest
  use_cnn_module: true
  cnn_module_kernel: 11
  dropout_rate: 0.0
  positional_dropout_rate: 0.0
decoder: rnn
decoder_conf:
  hidden_size: 64
  att_conf: {atype: add, adim: 32}
model_conf: {ctc_weight: 0.8, lsm_weight: 0.1, report_cer: false, report_wer: false}

batch_type: length
batch_bins: 2000
optim: adamw
optim_conf: {lr: 0.005, betas: [0.9, 0.98], weight_decay: 0.05, fused: true}
scheduler: warmuplr
scheduler_conf: {warmup_steps: 300}
keep_nbest_models: [1, 2, 3]
