splitting: compounds

lists:
  unit: [1, 1, "eins |! ein | eine, zwei |! zwo, drei, vier, fünf |! fuenf, sechs, sieben, acht, neun"]
  teen: [10, 1, "zehn, elf, zwölf |! zwoelf, dreizehn, vierzehn, fünfzehn, sechzehn, siebzehn, achtzehn, neunzehn"]
  tens: [20, 10, "zwanzig, dreißig, vierzig, fünfzig, sechzig, siebzig, achtzig, neunzig"]
  zero: [0, 1, "null"]
  # Ordinals less their ending of case and gender.
  nth_stem: [1, 1, "erst, zweit, dritt, viert, fünft, sechst, siebt |! siebent, acht, neunt, zehnt, elft, zwölft,
    dreizehnt, vierzehnt, fünfzehnt, sechzehnt, siebzehnt, achtzehnt, neunzehnt"]
  month: [1, 1, "Januar |! jan | jänner, Februar |! feb | feber, März |! mär | mrz | maerz, April |! apr, Mai,
    Juni |! jun | juno, Juli |! jul | julei, August |! aug, September |! sep | sept, Oktober |! okt, November |! nov,
    Dezember |! dez"]
  weekday: [0, 1, "Montag |! mo, Dienstag |! di, Mittwoch |! mi, Donnerstag |! do, Freitag |! fr,
    Samstag |! sonnabend | sa, Sonntag |! so"]
  alphabet: [A, 1, "Anton | alfa | alpha, Berta | bravo, Cäsar | charlie, Dora | delta, Emil | echo, Friedrich | foxtrot,
    Gustav | golf, Heinrich | hotel, Ida | india, Julius | juliett, Kaufmann | konrad | kilo, Ludwig | lima,
    Martha | mike, Nordpol | november, Otto | oscar, Paula | papa, Quelle | quebec, Richard | romeo,
    Samuel | siegfried | sierra, Theodor | tango, Ulrich | uniform, Viktor | victor, Wilhelm | whiskey,
    Xanthippe | xaver | x-ray, Ypsilon | yankee, Zacharias | zeppelin | zulu"]
  letter_name: [A, 1, "ah, be, ce | zeh, de, eh, ef | eff, ge | geh, ha, , jot, ka, el, em, en, oh, pe, ku | kuh, er,
    es, te | tee, uh, vau, we | weh, ix, , zett"]

rules:
  one: "! (ein | eine | einen | einem | einer | eines) +1"
  and: und
  minus: minus
  point: Komma |! punkt
  million: "! millionen | million | mio"
  billion: "! milliarden | milliarde | mrd"
  trillion: "! billionen | billion"
  decimal_mark: "','"
  group_mark: "'.'"
  factor: <unit 2..9> | ein +1 |! <unit 1..1>
  below_100: |
    <unit> | <teen> | <tens> | <factor> ~ und ~ <tens>
  hundreds: "(<factor> ~ | +1 |! <integer 1..9>) hundert *100"
  below_1000: |
    <below_100>
    <hundreds> [~ <below_100> |! und <below_100>]
  thousands: "(<below_1000 1..999 2..20> ~ | +1 |! <integer 1..999>) tausend *1000"
  words: "! <teen 11..19> hundert *100 [[und] <below_100>]"
  scale: "! tausend +1000 | hundert +100 | dutzend +12"
  half: "! halb | halbe | halben | halber | halbes"
  unsigned: "! dutzend +12 | <cardinal> (durch | von) /<cardinal>"
  signed: "! -<unsigned> [grad] unter null | plus <unsigned>"
  measure: "! prozent | grad"
  ending: _e | _en |! _er | _es | _em
  large_ending: _ste | _sten |! _ster | _stes | _stem
  nth: |
    <nth_stem> <ending> | <below_100 20..99> <large_ending>
    ! <cardinal 100..1000000000> <large_ending> | (<hundreds> | <thousands> [<hundreds>]) [und] <nth_stem> <ending>
    ! +<digits 1..9> [te | ten | ter | tes | ste | sten] @0.2
  ordinal: "! (der | die | das | den | dem) <position>"
  denominator: "! <half> +2 | <nth_stem 3..19> _el | viertel +4 | <cardinal 20..1000000000> _stel"
  fraction: "! <half> +1/2 @0.5 | [die] hälfte +1/2 | <one> /<denominator> @1"
  mixed: "! <cardinal> ein (halb +1/2 | viertel +1/4) | <cardinal> drei viertel +3/4 @1.5 | anderthalb +3/2"

  hour_unit: "! stunden | stunde | std"
  time_unit: |
    ! (sekunden | sekunde | sek) +1 | (minuten | minute) +60 | (stunden | stunde | std) +3600
    ! (tage | tag | tagen | tages | nächte | nacht) +86400 | (wochen | woche) +604800
    ! (monate | monat | monaten) +2592000 | (jahre | jahr | jahren) +31536000
  some: "! [den | die | das | ein | eine | einen] (ganz | ganze | ganzen | ganzes) +1 | viertel +1/4 | (eine | einer) drei viertel +3/4"
  whole_minutes: <small 2..59> Minuten *60
  duration: |
    <small 2..90> (Minuten *60 | Sekunden)
    <small 2..12> (Stunden *3600 [[und] <whole_minutes>] | Tage *86400 | Wochen *604800)
    (eine Stunde +3600 | eine Minute +60 | eine halbe Stunde +1800 | anderthalb Stunden +5400 | eine viertel ~ stunde +900)
    ! (für | etwa | ungefähr) <lengths> | <lengths> lang

  short_date: "! <day_month> | <month_day> @1.5"
  long_date: |
    <written_day> ~ '.' ~ <written_month> ~ '.' ~ <written_year>
    ! <day_first> | <month_first> @1.5
  calendar_unit: |
    ! (tagen | tage | tag) days=1 | (wochen | woche) days=7 | (monaten | monate | monat) months=1 | (jahren | jahre | jahr) years=1
  which: "! (dies +0 | (nächst | kommend | folgend) +1 | übernächst +2 | (letzt | vorig | vergangen) +-1 | vorletzt +-2) <ending>"
  article: "! am | den | der | dem | des | im | in der"
  day: day=<nth 1..31 1..28> |! <day_number> @0.5
  year_part: <full_year> |! [im jahr | im jahre] <year> | [<article>] in_year=<which> (jahr | jahres)
  month_part: "! <month_name> [<year_part>] | in_month=<which> (monat | monats)"
  calendar_date: |
    <day> <month_name> [<year_part>]
    ! (<day> [tag] | letzt <ending> tag day=-1) [<article>] <month_part> | <month_name> [<article>] <day> [<year_part>] @0.5
    ! <day> month=<nth 1..12> [<year_part>] @2.5 | <day> @2.3
  near_day: |
    (heute |! jetzt | heut) days=0 | morgen days=1
    (übermorgen days=2 | gestern days=-1)
    ! vorgestern days=-2 | überübermorgen days=3 | vorvorgestern days=-3 | [<article>] days=<which> tag
    ! [<article>] tag (danach days=1 | davor days=-1 | zuvor days=-1 | nach morgen days=2 | vor gestern days=-2)
  week_day: |
    <weekday_name>
    nächst _en <weekday_name> week=1
    ! dies <ending> <weekday_name> | week=<which> <weekday_name> @0.2 | kommend <ending> <weekday_name> direction=1
    ! nächst <ending> <weekday_name> direction=1 @0.5 | letzt <ending> <weekday_name> direction=-1 @0.5
    ! <weekday_name> [<article>] week=<which> woche | week=<which> woche [am] <weekday_name>
    ! (nth=<nth 1..5> | letzt <ending> nth=-1) <weekday_name> [<article>] <month_part>
  named_day: |
    <near_day>
    [! <article>] (<week_day> | <calendar_date>)
    <weekday_name> [den |! der | dem] <calendar_date> @1.5
    ! <article> <weekday_name> [<article>] <calendar_date> | [<article>] [<weekday_name> [<article>]] <numeric_date> @2
  any_day: |
    ! <named_day> [früh | morgen | vormittag | mittag | nachmittag | abend | nacht]
    ! [<named_day>] (in <spans> | vor -<spans>) | <spans> (später | früher *-1)
    ! <spans> (nach | ab | vor *-1) <named_day>
  date: |
    <named_day>
    in days=<small 2..10> Tagen @2
    ! [für] <any_day>

  part_of_day: |
    (morgens |! früh | vormittags | in der früh) around=6 | nachmittags around=17 | abends around=20
    (mittags around=13 | nachts around=24) @1
    ! [am | heute] ((morgen | vormittag) around=6 | mittag around=13 | nachmittag around=17 | abend around=20)
    ! [in der | heute] nacht around=24
  half_day: <part_of_day> |! <am> @1 | <pm>
  named_hour: (Mittag |! mittags) hour=12 exact=1 | Mitternacht hour=0 exact=1
  offset: Viertel +15 | <small 1..59 5..20> [! minuten | minute | min] |! ein viertel +15
  minus_offset: -<offset>
  base_hour: <hour> [! uhr] | halb <hour> minutes=-30 [! uhr] |! <named_hour>
  clock: |
    hour=<small 0..24 2..23> Uhr [minute=<small 0..59 5..55> |! minute=<zero_led> | [und] minute=<small 1..59> minuten]
    <base_hour>
    (minutes=<offset> nach | minutes=<minus_offset> vor) <base_hour> @0.5
    <written_clock> [Uhr |! h]
    ! <bare_clock> [uhr] @0.2 | <hour> (uhr | h) [<minute>]
    ! (viertel minutes=-45 | drei viertel minutes=-15) <hour> [uhr]
  moment: |
    <clock>
    <clock> <half_day> @0.5
    ! <part_of_day> [um | gegen] <clock> | in from_now=<lengths> | jetzt from_now=0
  time: |
    <moment>
    ! (um | gegen | ab | etwa | ungefähr | um etwa | circa | ca | punkt) <moment>

  double: "! doppel | zweimal"
  triple: "! dreimal"
  as_in: "! wie | für"
  unwritten: "! groß | großes | klein | kleines | bindestrich | strich | leerzeichen"

sounds:
  sechs: sex
  vier: wir für
  neun: nein

confusable: [BDPTEGW, CZ, FS, MN, AHK, QU, O0, 23]
