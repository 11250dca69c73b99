include: [pretrained_audio.yaml]

corpus:
  where: Get it with `git clone https://github.com/Picovoice/speech-to-intent-benchmark`.
  # --noise 6 mixes the benchmark's kitchen noise into the test set, at that many dB.
  options: {noise: none}
  note: >-
    `test` is real speech. `valid` picks every weight. It is synthesised, in rooms and in noise that
    is not the benchmark's, from the text sentences with other values.

systems: [linker]
catalogue:
  linker: {base: pretrained_linker, epochs: 4}
