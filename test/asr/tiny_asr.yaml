normalize: global_mvn
encoder: conformer
encoder_conf: {output_size: 16, attention_heads: 2, linear_units: 32, num_blocks: 1, rel_pos_type: latest}
decoder: rnn
decoder_conf: {hidden_size: 16, att_conf: {atype: add, adim: 8}}
model_conf: {ctc_weight: 0.5, report_cer: false, report_wer: false}
specaug: specaug
specaug_conf: {apply_time_warp: false, freq_mask_width_range: [0, 4], time_mask_width_range: [0, 4]}
batch_type: sorted
batch_size: 8
optim: adam
optim_conf: {lr: 0.01}
keep_nbest_models: [1, 2]
