corpus:
  path: domain.yaml
  note: The sentences are generated from `domain.yaml`, so these figures show only that the pipeline works.

systems: [rule, concepts]
