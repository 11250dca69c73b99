include: [published.yaml]

corpus:
  where: >-
    CATSLU comes from the challenge's organisers (https://sites.google.com/view/CATSLU/home).
    Give the directory that holds catslu_traindev/ as --corpus.
  options: {domain: map}

inputs:
  given: {sources: [given]}

catalogue:
  # The corpus's lists hold every value that its labels use, so none is trained for as unlisted.
  linker: {without: [unlisted]}

systems: [rule, crf_lf_ee, linker]
all_systems:
  [rule, blstm, blstm_ee, blstm_lf_ee, crf, crf_ee, crf_lf_ee, focus, focus_ee, focus_lf_ee, linker]
