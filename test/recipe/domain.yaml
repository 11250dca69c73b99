language: en
acts: [inform, deny, request, bye]
slots:
  place:
    values: [London, New York, Paris, Rome, Berlin, San Diego, Oslo, "Fish; Chips (Soho)"]
    synonyms: {New York: [the big apple]}
  seats: {values: [two, three, twelve], unspoken: [dontcare]}
  note: {open: true, values: [ring twice, bring a ramp, wait outside, call Anna]}
  price: {}
sentences:
  - "[take me | go | drive] to {place} [please | now | ]"
  - "{seats} seats to {place}"
  - "not {deny(place)}"
  - "tell the driver to {note}"
  - "[any size of car](seats=dontcare)"
  - "[how much is it](request(price)) [to {place} | ]"
  - {text: "[goodbye | that is all]", items: bye()}
generate: {train: 300, valid: 40, dev: 40, test: 0, held_out: 0}
