# A recogniser that trains on a CPU, in ESPnet's own options. ESPnet loads it as it stands.
# Fine-tuning takes the network from its starting model, and the rest from here.
normalize: global_mvn
encoder: conformer
encoder_conf:
  output_size: 64
  attention_heads: 2
  linear_units: 192
  num_blocks: 4
  input_layer: conv2d
  rel_pos_type: latest
  use_cnn_module: true
  cnn_module_kernel: 15
  dropout_rate: 0.1
  positional_dropout_rate: 0.0
decoder: rnn
decoder_conf:
  hidden_size: 96
  dropout: 0.1
  att_conf: {atype: add, adim: 48}
model_conf: {ctc_weight: 0.6, lsm_weight: 0.1, report_cer: false, report_wer: false}

specaug: specaug
specaug_conf:
  apply_time_warp: false
  freq_mask_width_range: [0, 8]
  num_freq_mask: 2
  time_mask_width_ratio_range: [0.0, 0.05]
  num_time_mask: 2

batch_type: length
batch_bins: 3000
optim: adamw
optim_conf: {lr: 0.004, betas: [0.9, 0.98], weight_decay: 0.05, fused: true}
scheduler: warmuplr
scheduler_conf: {warmup_steps: 300}
keep_nbest_models: [1, 2, 3]
