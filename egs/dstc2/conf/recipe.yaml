corpus:
  options: {url: "https://github.com/matthen/dstc/releases/download/v1"}

# The rows of Calvo 2013, Table 2. The first one is what a packed model expects.
inputs:
  live+batch: {sources: [live, batch], tune_weights: true}
  live_1best: {sources: [live], nbest: 1}
  live_3best: {sources: [live], nbest: 3}
  live_5best: {sources: [live], nbest: 5}
  live_10best: {sources: [live]}
  batch_1best: {sources: [batch], nbest: 1}
  batch_3best: {sources: [batch], nbest: 3}
  batch_5best: {sources: [batch], nbest: 5}
  batch_10best: {sources: [batch]}
  batch_cnet: {sources: [cnet]}
  live+batch_1best: {sources: [live, batch], nbest: 1, tune_weights: true}
  rover: {sources: [live, batch], tune_weights: true, rover: true}

catalogue:
  concepts:
    train_on: [transcript, live+batch]
    # `valid` is small, so tuning starts from what cross-validation on the training calls chose.
    scales:
      graph_scale: 1
      word_scale: 0.8
      value_scale: 0.6
      concept_scale: 0.85
      word_penalty: -1.3
      context_bonus: -0.6
      rarity_bonus: 0.4
  # The paper's decoder: it learns from transcripts, has no context, and takes the best path.
  concepts_paper:
    kind: concepts
    context: false
    decision: best_path
    error_elimination: 0
    inputs: [transcript, live_1best, batch_1best, live+batch, rover]
  crf_asr:
    base: crf_ee
    train_on: [transcript, live+batch]
    # Swapping values would hide which ones are common, and how each is misheard.
    substitution: 0
    dropout: 0.3
    inputs: [transcript, live_1best, live+batch]
  linker:
    inputs: [transcript, live_1best, batch_10best, live+batch]

defaults:
  tagger: &large_corpus {batch_size: 64, epochs: 12, patience: 3}
  linker: *large_corpus

systems: [concepts, crf_asr, linker]
all_systems: [concepts, concepts_paper, crf_asr, linker]
