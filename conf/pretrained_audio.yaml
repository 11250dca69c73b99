# A pretrained recogniser for the data's language, biased towards the domain.
# Sets that have no recordings are spoken as people would be heard: in rooms, and in noise.
asr:
  synthesis:
    train: &heard
      piper: [auto]
      rooms: 0.6
      noises: [steady, clatter, babble]
      snr: [0, 24]
      words_a_minute: [140, 190]
      margin: 1
    valid: *heard
  sources:
    speech: {model: auto, beam: 10, bias_weight: [0.3, 0.5, 0.8, 1.2]}
