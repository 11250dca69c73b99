# A language with no file of its own. num2words supplies `zero`, `below_1000` and `thousands`, which
# are matched letter by letter, since recognisers and that library may put their spaces elsewhere.
splitting: letters
rules:
  unit: <below_1000 1..9>
  below_100: <below_1000 1..99>
  zero_led: "! <integer 0..0> <integer 0..9>"
  long_date: |
    ! <day_number> '.' <month_number> '.' <full_year>
  time: "! <hour> [':'] <minute> [[':'] <second>] @0.5 | <hour> @1"
  duration: <integer 1..59> (min *60 | h *3600 | s)
  position: <integer 1..1000000000 1..30>
