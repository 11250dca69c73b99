"""From audio to hypotheses: features, recognisers, language models and synthesis."""
