# Li's kind of recogniser, cut down for a CPU.
normalize: global_mvn
encoder: vgg_blstm
encoder_conf:
  channels: [8, 8, 16, 16]
  num_layers: 2
  hidden_size: 96
  output_size: 96
decoder: rnn
decoder_conf:
  hidden_size: 96
  att_conf: {atype: add, adim: 48}
model_conf: {ctc_weight: 0.6, lsm_weight: 0.1, report_cer: false, report_wer: false}

batch_type: length
batch_bins: 2000
optim: adamw
optim_conf: {lr: 0.004, betas: [0.9, 0.98], weight_decay: 0.05, fused: true}
scheduler: warmuplr
scheduler_conf: {warmup_steps: 200}
keep_nbest_models: [1, 2]
