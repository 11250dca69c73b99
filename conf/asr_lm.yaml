# The in-domain LSTM language model, small enough for a CPU, in ESPnet's own options.
lm: seq_rnn
lm_conf: {unit: 64, nhid: 192, nlayers: 1, dropout_rate: 0.2}

batch_type: sorted
batch_size: 32
optim: adam
optim_conf: {lr: 0.006}
