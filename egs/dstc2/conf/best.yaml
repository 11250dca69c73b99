# The linker on a pretrained sentence encoder.
systems: [minilm_linker]
catalogue:
  minilm_linker:
    base: pretrained_linker
    inputs: [transcript, live+batch]
    # Swapping values would hide which ones are common, and how each is misheard.
    substitution: 0
    embedding_size: 64
    epochs: 2
    # A turn that means nothing here is noise or a misrecognition, which the trees know best.
    rejection: 0
