# The LSTM language model for a GPU and a large text.
lm: seq_rnn
lm_conf: {unit: 650, nlayers: 2, dropout_rate: 0.3}

batch_type: sorted
batch_size: 64
optim: adam
optim_conf: {lr: 0.001}
patience: 5
