lists:
  unit: [1, 1, "one, two, three, four, five, six, seven, eight, nine"]
  teen: [10, 1, "ten, eleven, twelve, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen"]
  tens: [20, 10, "twenty, thirty, forty |! fourty, fifty, sixty, seventy, eighty, ninety"]
  zero: [0, 1, "zero |! nought | naught | nil"]
  nth_below_20: [1, 1, "first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth,
    eleventh, twelfth, thirteenth, fourteenth, fifteenth, sixteenth, seventeenth, eighteenth, nineteenth"]
  nth_tens: [20, 10, "twentieth, thirtieth, fortieth, fiftieth, sixtieth, seventieth, eightieth, ninetieth"]
  month: [1, 1, "January |! jan, February |! feb, March |! mar, April |! apr, May, June |! jun, July |! jul,
    August |! aug, September |! sep | sept, October |! oct, November |! nov, December |! dec"]
  weekday: [0, 1, "Monday |! mon, Tuesday |! tue | tues, Wednesday |! wed | weds, Thursday |! thu | thur | thurs,
    Friday |! fri, Saturday |! sat, Sunday |! sun"]
  alphabet: [A, 1, "alpha | alfa, bravo, charlie, delta, echo, foxtrot | fox trot, golf, hotel, india,
    juliet | juliett | juliette, kilo, lima, mike, november, oscar, papa, quebec, romeo, sierra, tango,
    uniform, victor, whiskey | whisky, x-ray | xray, yankee, zulu"]
  letter_name: [A, 1, "ay | aye, bee | be | bea, see | sea | cee, dee, ee, ef | eff, gee, aitch | haitch, eye | aye,
    jay, kay, el | ell | elle, em, en, oh | owe, pee | pea, queue | cue | kew, are | ar, es | ess, tee | tea,
    you | ewe | yew, vee, double u | double you, ex, why | wye, zed | zee"]
  letter_alike: [A, 1, "hey | eh | eight | hay, beat | been | bead, she | seat | si, the | de | di | do | day,
    he | eat | ear, if | of | have | off, ji | jee | she, age | each | eight | hate | edge | ache | hitch | itch, hi | high | ai,
    jane | day | jade | joy, okay | ok | que | cake | case | kate, al | hell | elf | ill | all | well | else | out,
    am | um | i'm | him | them | and, and | in | an | end | anne | ann | then | '&' | '+', zero | or | owl | no | go,
    pete | pay | pi | peter, cute | you | qu | cube | key, our | or | ah | all | hour | art | car,
    as | yes | is | ass | us | ice, ti | to | tree | the, new | who | do | too | view, we | the | ve | via,
    , eggs | axe | next | sex, wife | wine | while | white | way, said | dead | set | that | zen | head"]

rules:
  zero: "! (oh | o) +0 @0.3"
  one: "! (a | an) +1"
  and: and
  minus: minus | negative
  point: point |! dot
  million: "! million | mil | mn | m"
  billion: "! billion | bn | b"
  trillion: "! trillion | tn"
  decimal_mark: "'.'"
  group_mark: "','"
  below_100: |
    <unit> | <teen> | <tens> [<unit>]
  hundreds: |
    (<unit> | a +1 |! <integer 1..9>) hundred *100
  below_1000: |
    <below_100>
    <hundreds> [[and] (<below_100> |! <integer 1..99>)]
  thousands: |
    (<below_1000 1..999 1..20> | a +1 |! <integer 1..999>) (thousand |! grand) *1000
  words: |
    (<below_100 11..99 11..19> |! <integer 11..99>) hundred *100 [! [and] <below_100>]
  scale: |
    ! thousand +1000 | hundred +100 | dozen +12 | dozens +12 | lakh +100000 | crore +10000000
  unsigned: |
    ! (a +1 | half a +1/2 | a half +1/2 | [a] quarter [of a] +1/4) *<scale>
    ! hundred +100 [[and] <below_100>] @1 | thousand +1000 @1
    ! dozen +12 | a (couple | pair) [of] +2 @1
    ! <cardinal> (over | out of | in @1 | divided by) /<cardinal>
  signed: "! -<unsigned> [degrees] below zero | plus <unsigned>"
  measure: "! percent | per cent | degree | degrees"
  nth_below_100: <nth_below_20> | <nth_tens> | <tens> <nth_below_20 1..9>
  nth_round: |
    ! (<count> | +1) (hundredth *100 | thousandth *1000 | millionth *1000000 | billionth *1000000000)
  round: "! <hundreds> | <thousands> [<hundreds>] | <millions>"
  nth: |
    <nth_below_100>
    ! +<digits 1..9> (st | nd | rd | th) | <nth_round> | <round> [and] <nth_below_100>
    ! <thousands> <nth_round 100..900> | <integer 20..90> <nth_below_20 1..9> @3
  ordinal: "! the <position> | number <count>"
  part: "! <nth_below_100 3..99> | <nth_round> | quarter +4"
  denominator: "! <part> _s | halves +2"
  fraction: |
    ! (a | an | one) +1 (/<part> | half *1/2) | half +1/2 @1 | three quarter +3/4

  hour_unit: "! hours | hour | hrs | hr"
  time_unit: |
    ! (seconds | second | secs | sec) +1 | (minutes | minute | mins) +60 | (hours | hour | hrs | hr) +3600
    ! (days | day | d | nights | night) +86400 | (weeks | week | wks | wk) +604800 | (fortnight | fortnights) +1209600
    ! (months | month) +2592000 | (years | year | yrs | yr) +31536000 | (decades | decade) +315360000
  some: |
    ! (half | a half) [a | an] +1/2 | quarter [of] [a | an] +1/4 | <fraction> [of] (a | an)
    ! [a] couple [of] +2 | (another | all | all the | [a | the | one] (whole | full | entire)) +1
    ! another <amount> | <amount> (more | whole | full) | a dozen +12
  length: |
    ! <some> (+1/2 *<time_unit> and [a] half | +1/4 *<time_unit> and [a] quarter)
  whole_minutes: <small 2..59> minutes *60
  duration: |
    <small 2..90> (minutes *60 | seconds)
    <small 2..12> (hours *3600 [[and] <whole_minutes>] | days *86400 | weeks *604800)
    (an hour +3600 | one hour +3600 | a minute +60 | half an hour +1800 | an hour and a half +5400 | a week +604800)
    <small 2..9> and a half +1/2 (hours *3600 | minutes *60) @1
    ! (for | about | around | for about) <lengths> | <lengths> long

  short_date: "! <month_day> | <day_month> @1.5"
  long_date: |
    <written_month> ~ '/' ~ <written_day> ~ '/' ~ <written_year>
    ! <month_first> | <day_first> @1.5
  year_pair: "<small 10..29 19..20> *100 (<small 10..99> | <zero_led>)"
  split_year: |
    ! <integer 1900..2090> <unit> | <integer 1900..2090> <integer 1..9>
    ! <count 1900..2090> [and] <nth 1..9> @1
  full_year: |
    year=<year_pair 1000..2999 1950..2035>
    ! year=<split_year> @3
  calendar_unit: |
    ! (days | day) days=1 | (weeks | week) days=7 | (fortnight | fortnights) days=14
    ! (months | month) months=1 | (years | year) years=1
  span: "! [a] couple [of] +2 *<calendar_unit>"
  which: "(this |! the current | current) +0 | (next |! the next | [the] following | [the] coming) +1
    |! [the] (last | previous | past) +-1"
  day: |
    day=<nth 1..31 1..28>
    <day_number> @0.7
  year_part: "<year> |! (of | in | in the year) <year> | [of] in_year=<which> year"
  month_part: |
    <month_name> [<year_part>]
    ! in_month=<which> month | the month @0.5 in_month=0
  calendar_date: |
    the day=<nth 1..31 1..28> of <month_name> [<year_part>]
    <day> [! day] [! of] <month_name> [<year_part>]
    <month_name> [the] <day> [<year_part>]
    ! [the] (<day> [day] | last day day=-1) [of | in] <month_part>
    ! in_month=<which> month [on] [the] <day>
    ! [the] <day> [of] [the] month=<nth 1..12> [<year_part>] @1
    ! [the] day=<nth 1..31> [of] [the] <month_number> <year_part> @2
    ! <full_year> <month_name> [the] <day>
    the day=<nth 1..31 1..28> @1.5
    ! day=<nth 1..31> @2 | [the] <day_number> @2.5
  near_day: |
    today days=0 | tomorrow days=1
    ((the day after tomorrow |! day after tomorrow | overmorrow) days=2 | yesterday days=-1) @0.5
    ! [the] day before yesterday days=-2 | (tonight | this day | the day | [the] (same | current) day | now | right now) days=0
    ! (tmr | tmrw | tomorow | [the] (next | following) day | the day after) days=1
    ! ([the] (last | previous | past) day | the day before | last night) days=-1
  week_day: |
    <weekday_name>
    (this <weekday_name> | next week=1 <weekday_name>)
    ! (next | [this | the] (coming | upcoming) | the next | the following) <weekday_name> direction=1 @0.5
    ! [the | this] (last | previous | past) <weekday_name> (week=-1 | direction=-1 @0.5)
    ! <weekday_name> [of | in] week=<which> week | week=<which> week [on | s] <weekday_name>
    ! <weekday_name> (next week=1 | last week=-1 | week days=7 | after next week=2)
    ! [the] (nth=<nth 1..5> | last nth=-1) <weekday_name> (of | in) <month_part>
  named_day: |
    <near_day> | <week_day> | <calendar_date>
    <weekday_name> <calendar_date> @1.5
  any_day: |
    <named_day>
    ! <weekday_name> <numeric_date> @1
    ! in <spans> [time | from now] | <spans> (later | from now | hence | ago *-1 | earlier *-1)
    ! <spans> (after | from | on | before *-1) <named_day>
    ! the day (after days=1 | before days=-1) (<week_day> | <calendar_date>)
  date: |
    <named_day>
    in days=<small 2..10> days @2
    ! [on | for] <any_day> [<part_of_day_alone>] | (on | for) <numeric_date> @2
  part_of_day_alone: "! morning | afternoon | evening | night"

  part_of_day: |
    in the (morning around=6 | afternoon around=17 | evening around=19)
    (at night | tonight) around=24 @1
    ! [this | at | on the] (morning around=6 | afternoon around=17 | evening around=19)
    ! [in the] night around=24 | [at] (lunchtime | lunch time | noon | midday) around=13 | midnight around=24
  half_day: |
    (am | a m) around=6 | (pm | p m) around=18
    <part_of_day> @0.5
    ! a around=6 @1 | p around=18 @1
  oclock: o'clock |! oclock | hours | h
  named_hour: |
    (noon | midday |! mid day | noontime | noonish) hour=12 exact=1 | midnight hour=0 exact=1
    ! mid night hour=0 exact=1 | (midmorning | mid morning) hour=10 exact=1 | (midafternoon | mid afternoon) hour=14 exact=1
  offset: |
    ([a] quarter +15 |! three quarters +45) | <small 1..59 5..25> [minutes |! minute | min | mins]
  base_hour: <hour> [! <oclock>] |! <named_hour> | <written_clock>
  clock: |
    <hour> [<oclock>]
    <bare_clock>
    <written_clock>
    (half past minutes=30 | minutes=<offset> (past |! after) | minutes=<minus_offset> (to |! till | til | before | of @1)) <base_hour>
    ! half <hour> minutes=30 @0.5 | <hour> (and a half minutes=30 | and a quarter minutes=15)
    ! <hour> (<oclock> | and) minute=<small 1..59> [minutes] @1 | <hour> h <minute>
    ! (<bare_clock> | <written_clock>) <oclock> | hour=<zero_led> hundred [hours] exact=1
  minus_offset: -<offset>
  moment: |
    <clock> <half_day>
    <clock>
    <named_hour> @2
    ! <part_of_day> [at] <clock> [<am> | <pm>] | <clock> (<am> | <pm>) <part_of_day>
    ! in from_now=<lengths> | from_now=<lengths> (from now | later) | (now | right now) from_now=0
  time: |
    <moment>
    ! (at | around | about | at around | at about | by | for) <moment> | <moment> (ish | sharp | or so)

  double: "! double"
  triple: "! triple | treble"
  as_in: "! for | as in | like | is for | as for | four @0.5"
  unwritten: "! capital | letter | number | dash | hyphen | space | slash | then @0.5"

regions:
  gb uk au ie in nz za:
    short_date: "! <day_month> | <month_day> @1.5"
    long_date: |
      <written_day> ~ '/' ~ <written_month> ~ '/' ~ <written_year>
      ! <day_first> | <month_first> @1.5

sounds:
  one: won when want worn
  two: to too
  three: tree free through
  four: for fore or full
  five: v fine hive
  six: sex sick sticks fix
  eight: ate hate eat it
  nine: nein mine night
  ten: tan
  first: thirst fist
  third: turd bird
  thirty: dirty
  fourth: forth both course force cough
  fifth: fit best this
  sixth: sick cyst cist sist
  eighth: age days
  ninth: night knight
  tenth: tent
  twelfth: well wells
  zero: or

confusable: [BCDEGPTVZ3, FSX, MN, AH8, AJK, IY5, IR, QU2, O0, O4, LO, AE, EIY, CK, CSZ, GJ]
