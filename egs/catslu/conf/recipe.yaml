include: [published.yaml]

corpus:
  where: >-
    CATSLU comes from the challenge's organisers (https://sites.google.com/view/CATSLU/home).
    Give the directory that holds catslu_traindev/ as --corpus.
  options: {domain: map}

inputs:
  given: {sources: [given]}

systems: [rule, crf_lf_ee, linker]
all_systems:
  [rule, blstm, blstm_ee, blstm_lf_ee, crf, crf_ee, crf_lf_ee, focus, focus_ee, focus_lf_ee, linker]
