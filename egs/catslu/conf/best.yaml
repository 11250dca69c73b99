# The linker on a pretrained Chinese encoder, of which the upper half is trained.
systems: [bert_linker]
catalogue:
  bert_linker:
    base: pretrained_linker
    encoder: {model: google-bert/bert-base-chinese, frozen_layers: 6}
    without: [unlisted]
    substitution: 0.3
    epochs: 2
    # A sentence that means nothing here is noise or a misrecognition, which the trees know best.
    rejection: 0
