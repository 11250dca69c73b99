# Ten sentences for each intent of seven scenarios, with the settings of a recipe from `slu new`.
# Requests of the other scenarios are outside the domain, and mean nothing.
corpus:
  options: {shots: ten_shot_ids.txt}
catalogue:
  linker:
    encoder: {learning_rate: 0.0001}
    averaging:
    word_dropout:
    substitution:
    rejection:
published: []
