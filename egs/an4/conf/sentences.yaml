# Letters, numbers and dates, to synthesise beside the general sentences. None comes from AN4.
language: en

phrases:
  letter: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z]
  digit: [zero, oh, one, two, three, four, five, six, seven, eight, nine]
  teen: [ten, eleven, twelve, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen]
  tens: [twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety]
  month: [january, february, march, april, may, june, july, august, september, october, november, december]
  day: [first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth, eleventh, twelfth, twentieth]

sentences:
  - {text: "<letter> <letter> <letter> <letter> [<letter> <letter> | <letter> | ]", weight: 5}
  - "<digit> <digit> <digit> [<digit> <digit> | ]"
  - "[<teen> | <tens> | <digit> hundred | <digit> thousand] [<tens> <digit> | and <teen>]"
  - "<month> [twenty | | ] <day> <teen> <tens>"
