lists:
  unit: [1, 1, "jeden |! jedna | jedno | jedną | raz, dwa |! dwie | dwóch, trzy |! trzech, cztery |! czterech,
    pięć |! pięciu, sześć |! sześciu, siedem |! siedmiu, osiem |! ośmiu, dziewięć |! dziewięciu"]
  teen: [10, 1, "dziesięć, jedenaście, dwanaście, trzynaście, czternaście, piętnaście, szesnaście, siedemnaście,
    osiemnaście, dziewiętnaście"]
  tens: [20, 10, "dwadzieścia, trzydzieści, czterdzieści, pięćdziesiąt, sześćdziesiąt, siedemdziesiąt,
    osiemdziesiąt, dziewięćdziesiąt"]
  hundreds: [100, 100, "sto, dwieście, trzysta, czterysta, pięćset, sześćset, siedemset, osiemset, dziewięćset"]
  zero: [0, 1, "zero"]
  # Ordinals less their ending of case and gender.
  nth_stem: [1, 1, "pierwsz, drug, trzec, czwart, piąt, szóst, siódm, ósm, dziewiąt, dziesiąt, jedenast, dwunast,
    trzynast, czternast, piętnast, szesnast, siedemnast, osiemnast, dziewiętnast"]
  nth_tens: [20, 10, "dwudziest, trzydziest, czterdziest, pięćdziesiąt, sześćdziesiąt, siedemdziesiąt,
    osiemdziesiąt, dziewięćdziesiąt, setn"]
  month: [1, 1, "stycznia |! styczeń, lutego |! luty, marca |! marzec, kwietnia |! kwiecień, maja |! maj,
    czerwca |! czerwiec, lipca |! lipiec, sierpnia |! sierpień, września |! wrzesień,
    października |! październik, listopada |! listopad, grudnia |! grudzień"]
  weekday: [0, 1, "poniedziałek, wtorek, środa |! środę, czwartek, piątek, sobota |! sobotę, niedziela |! niedzielę"]
  alphabet: [A, 1, "Adam | alfa, Barbara | bravo, Celina | charlie, Dorota | delta, Ewa | echo, Franciszek | foxtrot,
    Grażyna | golf, Henryk | hotel, Irena | india, Jadwiga | juliet, Karol | kilo, Leon | lima, Maria | mike,
    Natalia | november, Olga | oscar, Paweł | papa, quebec, Roman | romeo, Stanisław | sierra, Tadeusz | tango,
    Urszula | uniform, Violetta | victor, Wanda | whisky, Ksawery | x-ray, ypsylon | yankee, Zygmunt | zulu"]
  letter_name: [A, 1, ", be, ce, de, , ef, gie, ha, , jot, ka, el, em, en, , pe, ku, er, es, te, , fał, wu, iks,
    igrek, zet | żet"]

rules:
  and: i
  minus: minus
  point: przecinek |! kropka
  million: "! milion | miliony | milionów | mln"
  billion: "! miliard | miliardy | miliardów | mld"
  trillion: "! bilion | biliony | bilionów"
  decimal_mark: "','"
  group_mark: "! '.'"
  below_100: <unit> | <teen> | <tens> [<unit>]
  below_1000: <below_100> | <hundreds> [<below_100>]
  thousands: |
    (tysiąc +1 | <unit 2..4> tysiące | <below_100 5..20> tysięcy |! (<below_1000> | <integer 1..999>) (tysiąc | tysiące | tysięcy | tys)) *1000
  millions: "! <million> +1000000 [<count 1..999999>]"
  billions: "! <billion> +1000000000 [<below_billion>]"
  fraction: "! pół +1/2 @0.5"
  mixed: "! (półtora | półtorej) +3/2"
  measure: "! procent | stopni | stopnie | stopień"
  ending: "! _y | _i | _a | _ia | _e | _ie | _ego | _iego | _ej | _iej | _ym | _im | _ą"
  nth_below_100: "! <nth_stem> <ending> | <nth_tens> <ending> [<nth_stem 1..9> <ending>]"
  nth: |
    <nth_stem 4..19> _y
    ! <nth_below_100> | (<hundreds> | <thousands> [<hundreds>]) <nth_below_100 1..99> | dwutysięczn <ending> +2000
    ! +<digits 1..9> [go | ego] @0.2

  hour_unit: "! godzina | godzinę | godziny | godzin | godz"
  time_unit: |
    ! (sekunda | sekundę | sekundy | sekund) +1 | (minuta | minutę | minuty | minut) +60 | kwadrans +900
    ! <hour_unit> +3600 | (dzień | dni | dnia | doba | dobę | doby) +86400 | (tydzień | tygodnie | tygodni) +604800
    ! (miesiąc | miesiące | miesięcy) +2592000 | (rok | lata | lat) +31536000
  length: "! <time_unit> @1"
  duration: |
    <small 5..20> (sekund | minut *60 | godzin *3600 | dni *86400)
    <small 2..4> (minuty *60 | godziny *3600) | pół godziny +1800 | kwadrans +900

  short_date: "! <day_month> | <month_day> @1.5"
  long_date: |
    <written_day> ~ '.' ~ <written_month> ~ '.' ~ <written_year>
    ! <day_first> [<year_word>] | <month_first> @1.5
  calendar_unit: |
    ! (dzień | dni) days=1 | (tydzień | tygodnie | tygodni) days=7 | (miesiąc | miesiące | miesięcy) months=1
    ! (rok | lata | lat) years=1
  span: "! <calendar_unit>"
  year_word: "! roku | rok | r"
  year_part: <year> [! <year_word>] |! (year=<nth 1500..2999> | yy=<nth_below_100 1..99> @1.5) [<year_word>]
  day: day=<integer 1..31 1..28> |! day=<nth 1..31> | <day_number> @0.5
  calendar_date: |
    <day> <month_name> [<year_part>]
    ! <day> (month=<nth_below_100 1..12> | <month_number> @1) <year_part> @1 | <month_name> <day> [<year_part>] @1
  named_day: |
    (dziś | dzisiaj) days=0 | jutro days=1 | pojutrze days=2 | wczoraj days=-1 |! przedwczoraj days=-2
    <weekday_name> |! (następny | następna | następną | przyszły | przyszła | przyszłą) <weekday_name> week=1
    <calendar_date> |! <weekday_name> <calendar_date>
  date: |
    <named_day>
    ! (w | we | na | dnia) <named_day> | za <spans> | -<spans> temu

  hour: "! hour=<nth_below_100 1..24>"
  part_of_day: rano around=6 | po południu around=17 | wieczorem around=20 |! w nocy around=24
  minus_offset: "! -<small 1..59> [minut] | kwadrans +-15"
  clock: |
    <written_clock>
    ! <hour> | <bare_clock> | wpół do <hour> minutes=-30 | za minutes=<minus_offset> <hour>
    ! (minutes=<small 1..59> [minut] | kwadrans minutes=15) po <hour>
    ! południe hour=12 exact=1 | (północ | północy) hour=0 exact=1
  time: |
    <clock> [<part_of_day>]
    ! (o | na | około | w) [godzinie | godzinę] <clock> [<part_of_day>] | za from_now=<lengths>

  double: "! podwójne | dwa razy"
  as_in: "! jak"
  unwritten: "! myślnik | kreska | spacja | litera"

confusable: [BDPT, CSZ, FSW, MN, IJY, LŁW, OU, EI]
