corpus:
  where: >-
    Get it with `git clone https://github.com/amazon-science/pizza-semantic-parsing-dataset`.
  # --train none learns from the templates alone.
  options: {train: dev}

systems: [linker]
catalogue:
  # The orders are written, and all of them are of the domain.
  linker: {base: pretrained_linker, train_on: [transcript], epochs: 4, rejection: 0}

published:
  - system: The authors' grammar
    input: transcript
    set: test
    figures: {accuracy: 68.0}
    source: PCFG_ERR, on the same orders
