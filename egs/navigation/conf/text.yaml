# The same domain with no audio: run.sh --config conf/text.yaml
corpus:
  note: The sentences are generated from `domain.yaml`, so these figures show only that the pipeline works.
asr:
inputs:
pack_inputs:
summary:
catalogue: {crf_lf_af_ee: , linker: {inputs: , train_on: }}
systems: [rule, crf_lf_ee, linker]
