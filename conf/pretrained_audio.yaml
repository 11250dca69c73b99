# A pretrained recogniser for the data's language, biased towards the domain.
asr:
  # Sets that have no recordings are spoken as people would be heard: in rooms, and in noise.
  synthesis:
    train: &heard
      piper: [auto]
      rooms: 0.5
      noises: [steady, clatter, babble]
      snr: [3, 24]
      words_a_minute: [140, 190]
      margin: 1
    valid: *heard
    dev: *heard
    test: *heard
  sources:
    speech: {model: auto, bias_weight: [0.4, 0.7, 1, 1.4, 1.8], length_bonus: [0, 1, 2, 4]}
