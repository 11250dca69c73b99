corpus:
  where: >-
    MTOD is released with Schuster et al. 2019, Cross-lingual Transfer Learning for Multilingual
    Task Oriented Dialog. Give the directory that holds es/ as --corpus.
  options: {language: es}

# Every slot is open, so there is nothing for lexicon features or error elimination to use.
systems: [crf, linker]
all_systems: [blstm, crf, focus, linker]

# Every request of this corpus is in the domain.
defaults:
  tagger: {rejection: 0}
  linker: {rejection: 0}

published:
  - system: blstm
    input: transcript
    set: test
    options: {language: es}
    figures: {span_f1: 86.1, intent_accuracy: 97.6}
    source: Zhu's slot tagger
  - system: BERT
    input: transcript
    set: test
    options: {language: es}
    figures: {span_f1: 89.3, intent_accuracy: 98.9}
    source: Zhu's slot tagger
