# What every recipe starts from. docs/configuration.md explains the keys.
include: [tagger.yaml, systems.yaml]

seeds: [1]
systems: [rule, crf_lf_ee, linker]
