corpus:
  where: Get it with `git clone https://github.com/PolyAI-LDN/evi-paper`.
  # --logs false learns from the templates alone.
  options: {language: en, logs: "true"}
  note: >-
    Real telephone callers, as a recogniser's n-best lists. A turn counts even if the caller said
    only a part of the value, or nothing.

systems: [linker]
defaults:
  linker: {embeddings: none, epochs: 6, patience: 2}
