# domain.yaml, in Polish.
language: pl
acts: [inform, request]

slots:
  postcode: {values: lexicon/postcodes.txt}
  name: {values: lexicon/names.txt}
  dob: {type: date, range: [1900-01-01, today]}

phrases:
  start: "[tak | dobrze | proszę | | | | | | | ]"

sentences:
  - {text: "<start> {postcode}", context: request(postcode), weight: 4}
  - {text: "<start> [to | mój kod pocztowy to | kod pocztowy] {postcode}", context: request(postcode)}
  - {text: "<start> {name}", context: request(name), weight: 4}
  - {text: "<start> [nazywam się | jestem | moje imię i nazwisko to] {name}", context: request(name)}
  - {text: "<start> {dob}", context: request(dob), weight: 4}
  - {text: "<start> [urodziłem się | urodziłam się | moja data urodzenia to] {dob}", context: request(dob)}

generate: {train: 2000, dev: 0, test: 0, held_out: 0}
