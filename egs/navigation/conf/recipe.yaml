corpus:
  path: domain.yaml
  note: The sentences are generated from `domain.yaml`, so these figures show that the pipeline works, not how it does on real speech.
