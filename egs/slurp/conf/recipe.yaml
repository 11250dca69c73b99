corpus:
  where: >-
    SLURP is at https://github.com/pswietojanski/slurp. Give the folder that holds dataset/slurp/
    as --corpus.

systems: [linker]
catalogue:
  linker:
    base: pretrained_linker
    encoder: {learning_rate: 0.0002}
    epochs: 4
    averaging: 0.998
    word_dropout: 0.1
    substitution: 0.3
    # Every request of this corpus is in the domain.
    rejection: 0

published:
  - system: HerMiT
    input: given
    set: test
    figures: {intent_accuracy: 78.0, slu_f1: 71.6}
    source: its released answers, on the same recordings
