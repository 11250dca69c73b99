# The recogniser of Li et al. (2019), for a GPU: 16, 16, 32, 32 convolutions, five projected BLSTM
# layers, a two-layer LSTM decoder and tanh attention. The paper gives no widths. It has no CTC
# branch either: set ctc_weight to 0 for that, and expect slower convergence on little speech.
normalize: global_mvn
encoder: vgg_blstm
encoder_conf:
  channels: [16, 16, 32, 32]
  num_layers: 5
  hidden_size: 320
  output_size: 320
  dropout: 0.2
decoder: rnn
decoder_conf:
  num_layers: 2
  hidden_size: 320
  dropout: 0.2
  att_conf: {atype: add, adim: 320}
model_conf: {ctc_weight: 0.3, lsm_weight: 0.1, report_cer: false, report_wer: false}

specaug: specaug
specaug_conf:
  apply_time_warp: true
  time_warp_window: 5
  freq_mask_width_range: [0, 10]
  num_freq_mask: 2
  time_mask_width_ratio_range: [0.0, 0.05]
  num_time_mask: 2

batch_type: length
batch_bins: 20000
num_workers: 4
optim: adam
optim_conf: {lr: 0.001}
scheduler: warmuplr
scheduler_conf: {warmup_steps: 2000}
keep_nbest_models: 5
