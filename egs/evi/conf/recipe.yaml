corpus:
  where: Get it with `git clone https://github.com/PolyAI-LDN/evi-paper`.
  # --logs false learns from the templates alone.
  options: {language: en, logs: "true"}
  note: >-
    Real telephone callers, as a recogniser's n-best lists. A turn counts even if the caller said
    only a part of the value, or nothing.

# Aligning twenty groupings of the same digits would mix them into numbers that nobody said.
inputs:
  given: {sources: [given], align: false}

systems: [linker]
# The context names the slot, so the taggers have little to learn.
defaults:
  # Every turn answers a question, and the answer is checked against a record, so a doubtful value
  # is worth more than none.
  linker: {embeddings: none, epochs: 4, patience: 2, folds: 2, threshold: 0.05}
