# The rules that every language shares. A language's file adds its own lines to them, and fills the
# empty ones. docs/values.md describes the notation.
rules:
  # Words that a language supplies.
  zero: ""
  unit: ""
  one: ""               # the article of "a thousand" and "an hour"
  and: ""
  minus: ""
  point: ""
  million: ""
  billion: ""           # 10^9
  trillion: ""          # 10^12
  below_100: ""
  below_1000: ""
  thousands: ""
  nth: ""               # an ordinal
  denominator: ""
  decimal_mark: ""
  group_mark: ""
  month: ""
  weekday: ""
  calendar_unit: ""
  double: ""
  triple: ""
  as_in: ""
  letter_name: ""
  letter_alike: ""
  alphabet: ""
  unwritten: ""         # "capital", "dash": said while spelling, and no character

  # Whole numbers.
  digit: |
    <unit>
    <zero>
    ! <integer 0..9>
  small: |
    <below_100>
    <zero>
    ! <integer 0..99>
  words: |
    <below_1000>
    <thousands>
    <thousands> [! <and>] (<below_1000> |! <integer 1..999>)
  count: |
    <words>
    ! <integer>
  millions: "! (<count> | <one>) <million> *1000000 [[<and>] <count 1..999999>]"
  below_billion: "! <millions 1..999999999> | <count 1..999999>"
  billions: "! (<count> | <one>) <billion> *1000000000 [[<and>] <below_billion>]"
  trillions: "! (<count> | <one>) <trillion> *1000000000000 [[<and>] (<billions> | <millions> | <count 1..999999>)]"
  marked_group: <group_mark> ~ <digits 3..3>
  spaced_group: "! <digits 3..3> | <below_1000 100..999> @2"
  grouped: |
    <integer 1..999 1..99> ~ &<marked_group> [! &<marked_group> [&<marked_group> [&<marked_group>]]] +0
    ! <count 1..999> &<spaced_group> [&<spaced_group> [&<spaced_group> [&<spaced_group>]]] +0 @1
  cardinal: |
    <count>
    ! <zero> | <millions> | <billions> | <trillions> | <grouped>

  # Strings of digits. Doubling keeps the rules free of loops.
  digit_1: "&<digit> | ! <double> <digit> ^2 | <triple> <digit> ^3"
  digits_2: "<digit_1> [&<digit_1>]"
  digits_4: "<digits_2> [! &<digits_2>]"
  digits_8: "<digits_4> [! &<digits_4>]"
  digits_16: "<digits_8> [! &<digits_8>]"
  chunk: "! <digits 1..8> | &<words 1..99999> | &<zero> | <double> <digit> ^2"
  chunks_2: "! <chunk> [&<chunk> @0.4]"
  chunks_4: "! <chunks_2 1..8> [&<chunks_2 1..7> @0.4]"
  chunks: "! <chunks_4 1..8> [&<chunks_4 1..7> @0.4]"
  two_digits: +<digits 2..2>
  zero_led: "<zero> <unit> | ! <zero> <zero> | <two_digits 0..9>"

  # Numbers. The mark that groups thousands is a decimal one where it cannot be grouping.
  decimals: "<digits_16> | ! <digits> | [&<zero> [&<zero>]] &<words> @0.2"
  any_mark: "! '.' | ','"
  decimal: |
    <integer 0..1000000000000000 0..40> ~ <decimal_mark> ~ .<digits 1..30 1..2>
    <cardinal 0..1000000000000000 0..40> <point> .<decimals>
    ! (<grouped> <decimal_mark> | '.' | <point>) .<decimals>
    ! <integer> <any_mark> (.<digits 1..2> | .<digits 4..30>) @0.5
    ! (<integer 0..0> | <integer 1000..1000000000000000>) <any_mark> .<digits 3..3> @0.5
  fraction: |
    ! <integer> ('/' | '⁄') /<integer>
    ! <cardinal> /<denominator> @1
  mixed: |
    ! <integer> <written_fraction>
    ! <cardinal> <and> <fraction 0..1>
  written_fraction: "! <integer> ('/' | '⁄') /<integer>"
  scale: |
    ! k +1000 | <million> +1000000 | <billion> +1000000000 | <trillion> +1000000000000
  amount: "! <cardinal> | <decimal> | <fraction> | <mixed>"
  whole_number: <cardinal 0..1000000000000000000 0..100>
  unsigned: |
    <whole_number>
    <cardinal 100..9999> @2
    <grouped> @3.5
    <decimal> @2
    ! <amount> | <amount 0..999999> *<scale> @0.5
    ! +<digits 2..30> @0.5
    ! +<digits_16 2..32> @1.5
  signed: |
    <unsigned>
    ('-' ~ -<integer 0..1000000000000000000 1..40> | <minus> -<whole_number>) @2.5
    ! ('-' | <minus>) -<unsigned> | '+' <unsigned>
  currency: "! '$' | '€' | '£' | '¥'"
  measure: "! '%' | '°' [c | f] | <currency>"
  number: |
    <signed>
    ! <currency> <signed> | <signed> <measure>
  position: <nth 1..1000000000 1..30>
  ordinal: |
    <position>
    ! ['#'] <count 1..1000000000> @2

  # Durations, in seconds.
  time_unit: "! h +3600 | min +60 | s +1"
  hour_unit: "! h"
  some: "! <amount> | <one>"
  length: "! <some> *<time_unit>"
  bare_minutes: "! (<small 1..59> | <zero_led>) *60"
  lengths: |
    ! <length> [[<and>] <length> [[<and>] <length> [[<and>] <length>]]]
    ! <some> <hour_unit> *3600 [<and>] <bare_minutes> @1
  duration: "! <lengths>"

  # Dates.
  day_number: "day=<small 1..31 1..28> | ! day=<zero_led 1..9>"
  month_number: "month=<small 1..12> | ! month=<zero_led 1..9>"
  month_name: month=<month>
  weekday_name: weekday=<weekday>
  # Earlier years in words would make "juin deux mille quinze" a day in 1015.
  full_year: year=<count 1500..2999 1950..2035> |! year=<integer 1000..1499>
  year: |
    <full_year>
    ! (yy=<small 10..99> | yy=<zero_led>) @1.5
  separator: "! '/' | '-' | '.'"
  day_month: "! <day_number> (<separator> | @3) <month_number>"
  month_day: "! <month_number> (<separator> | @3) <day_number>"
  written_year: year=<integer 1000..2999 1950..2035>
  written_day: day=<two_digits 1..31 1..28>
  written_month: month=<two_digits 1..12>
  packed_day_month: "! ddmmyyyy=<chunks 8..8> | ddmmyy=<chunks 6..6> @1.5"
  packed_month_day: "! mmddyyyy=<chunks 8..8> | mmddyy=<chunks 6..6> @1.5"
  # A day and a month in the language's order, alone and then with a year.
  short_date: ""
  long_date: ""
  numeric_date: |
    <written_year> ~ '-' ~ <written_month> ~ '-' ~ <written_day>
    ! <full_year> [<separator>] <month_day> | yyyymmdd=<chunks 8..8> @5
    ! <short_date> | <long_date>
  before_year: "! <separator> | ','"
  day_first: "! <day_number> (<separator> | @1.5) <month_number> [<before_year>] <year> | <packed_day_month> @2.5"
  month_first: "! <month_number> (<separator> | @1.5) <day_number> [<before_year>] <year> | <packed_month_day> @2.5"
  span: "! (<count> | <one>) *<calendar_unit>"
  spans: "! <span> [[<and>] <span> [[<and>] <span>]]"
  date: <numeric_date> @2

  # Times. A 24-hour time is `exact`, and any other may be twelve hours later.
  hour: "hour=<small 0..24 1..12> | ! hour=<zero_led> exact=1"
  minute: "minute=<small 10..59> | minute=<zero_led> @1.5"
  second: "! second=<small 10..59> | second=<zero_led>"
  written_clock: |
    hour=<integer 0..24 1..23> ~ ':' ~ minute=<two_digits 0..59>
    ! <hour> (':' | '.') minute=<two_digits 0..59> [':' <second>]
  # A written time as word graphs hold it, with no colon.
  bare_clock: |
    <hour> <minute>
    ! <hour> <minute> <second> @1
    ! (hhii=<count 100..2400> | hhii=<digits 4..4> exact=1) @3
  am: "! (am | a m) around=6"
  pm: "! (pm | p m) around=18"
  time: <written_clock> @1

  # Spelling. `<word>` is any run of letters, and `<initial>` the first letter of a longer word.
  letter: |
    ! <word 1..1> | <alphabet> | <letter_name> @0.3 | <letter_alike> @1.2
  character: "! <letter> | &<digit>"
  spelling: |
    ! [<unwritten>] <letter> [<as_in> ?<initial>]
    ! [<unwritten>] (<digits> | &<zero> | &<words 1..9> | &<words 10..999999> @0.1)
    ! [<unwritten>] (<double> <character> ^2 | <triple> <character> ^3)
    ! <any> <as_in> <initial> @2 | <initial> @4
  code_part: "! <spelling> | <word 2..2> @0.8 | <word 3..3> @1.5 | <word 4..40> @2"
