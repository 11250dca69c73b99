# A Conformer with a Transformer decoder, for a GPU and up to some tens of hours of speech.
normalize: global_mvn
encoder: conformer
encoder_conf:
  output_size: 144
  attention_heads: 4
  linear_units: 576
  num_blocks: 10
  input_layer: conv2d
  rel_pos_type: latest
  macaron_style: true
  use_cnn_module: true
  cnn_module_kernel: 15
  dropout_rate: 0.1
  attention_dropout_rate: 0.1
decoder: transformer
decoder_conf: {attention_heads: 4, linear_units: 576, num_blocks: 3, dropout_rate: 0.1}
model_conf: {ctc_weight: 0.3, lsm_weight: 0.1, report_cer: false, report_wer: false}

specaug: specaug
specaug_conf:
  apply_time_warp: true
  time_warp_window: 5
  freq_mask_width_range: [0, 20]
  num_freq_mask: 2
  time_mask_width_ratio_range: [0.0, 0.05]
  num_time_mask: 5

batch_type: length
batch_bins: 10000
num_workers: 4
use_amp: true
optim: adamw
optim_conf: {lr: 0.002, betas: [0.9, 0.98], weight_decay: 0.05}
scheduler: warmuplr
scheduler_conf: {warmup_steps: 1500}
keep_nbest_models: 10
