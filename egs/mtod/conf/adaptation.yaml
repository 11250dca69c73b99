# A small domain (weather) learns from two larger ones: --config conf/adaptation.yaml.
# Give it its own --work-dir, since its data/ holds the weather domain alone.
corpus:
  options: {domain: weather, sources: "alarm,reminder"}
  note: >-
    Each system trains on 50 or 200 weather utterances, drawn anew for each seed, and picks its
    epoch on the weather domain's `valid`. The source domains are alarm and reminder.

defaults:
  # A language model of the training text would have read more than the sample.
  tagger: {embeddings: none, epochs: 15, patience: 3}

catalogue:
  scratch_50: {base: crf, train_limit: 50}
  finetune_50:
    base: scratch_50
    adapt: {method: finetune, sources: &sources [data/sources/alarm, data/sources/reminder]}
  adversarial_50:
    base: scratch_50
    adapt: {method: adversarial, sources: *sources}
  scratch_200: {base: scratch_50, train_limit: 200}
  finetune_200: {base: finetune_50, train_limit: 200}
  adversarial_200: {base: adversarial_50, train_limit: 200}

systems: [scratch_50, finetune_50, adversarial_50, scratch_200, finetune_200, adversarial_200]
published: []
