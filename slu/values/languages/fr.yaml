lists:
  unit: [1, 1, "un |! une, deux, trois, quatre, cinq, six, sept, huit, neuf"]
  plain_teen: [10, 1, "dix, onze, douze, treize, quatorze, quinze, seize"]
  tens: [20, 10, "vingt |! vingts, trente, quarante, cinquante, soixante"]
  regional_tens: [70, 10, "septante, huitante | octante, nonante"]
  zero: [0, 1, "zéro"]
  nth_word: [1, 1, "unième, deuxième, troisième, quatrième, cinquième, sixième, septième, huitième, neuvième,
    dixième, onzième, douzième, treizième, quatorzième, quinzième, seizième"]
  nth_tens: [20, 10, "vingtième, trentième, quarantième, cinquantième, soixantième, septantième,
    quatre vingtième | quatre vingtsième | huitantième, nonantième"]
  month: [1, 1, "janvier |! jan | janv, février |! fév | févr, mars |! mar, avril |! avr, mai, juin |! jun,
    juillet |! juil | jul, août, septembre |! sep | sept, octobre |! oct, novembre |! nov, décembre |! déc"]
  weekday: [0, 1, "lundi |! lun, mardi |! mar, mercredi |! mer, jeudi |! jeu, vendredi |! ven, samedi |! sam,
    dimanche |! dim"]
  alphabet: [A, 1, "alpha, bravo, charlie, delta, écho, foxtrot, golf, hôtel, india, juliette | juliett, kilo, lima,
    mike, november, oscar, papa, québec, roméo, sierra, tango, uniform, victor, whisky, x-ray, yankee, zoulou | zulu"]
  letter_name: [A, 1, ", bé, cé, dé, , effe, gé, hache | ache, , ji, ka, elle, emme, enne, , pé, qu | ku, erre, esse,
    té, , vé, double v | double vé, ixe, i grec, zède"]
  letter_alike: [A, 1, "ah | as, baie, c'est | ses | ces, des, euh | eux, , j'ai, , y, j'y, cas, aile, aime, haine,
    oh | eau | au | haut, paix, , air, est-ce, thé | tes, eu, vais"]

rules:
  one: "! (un | une) +1"
  and: et
  minus: moins
  point: virgule |! point
  million: "! millions | million | m"
  billion: "! milliards | milliard"
  trillion: "! billions | billion"
  decimal_mark: "','"
  group_mark: "! '.'"
  teen: <plain_teen> | dix +10 <unit 7..9>
  eighty: quatre (vingt |! vingts) +80
  below_100: |
    <unit> | <teen> | <tens> [<unit 2..9> | et un +1 |! [et] <unit 1..1>]
    (soixante +60 [! et] <teen 10..19 12..19> | <eighty> (<unit> | <teen>)) @0.5
    ! <eighty> | <regional_tens> [[et] <unit>]
  hundred: cent |! cents
  hundreds: "(<unit 2..9> | +1 |! <integer 1..9>) <hundred> *100"
  below_1000: |
    <below_100>
    <hundreds> [<below_100> |! et <below_100>]
  thousands: "(<below_1000 1..999 2..20> | +1 |! <integer 1..999>) (mille |! mil | milles) *1000"
  words: "! <teen 11..19> <hundred> *100 [<below_100>]"
  scale: "! mille +1000 | <hundred> +100 | (douzaine | douzaines) +12 | (dizaine | dizaines) +10 | (centaine | centaines) +100"
  half: "! demi | demie | demis"
  unsigned: |
    ! [un | une] <half> +1/2 *<scale> @0.5 | <count> +1/2 *<scale> et <half> | douzaine +12
    ! <cardinal> sur /<cardinal>
  measure: "! pour cent | pourcent | pourcents | degré | degrés"
  nth_below_100: |
    <nth_word 2..16> | <nth_tens>
    ! dix +10 <nth_word 7..9> | (<tens> | <regional_tens>) [et] <nth_word 1..9>
    ! (soixante +60 [et] <nth_word 10..16> | <eighty> <nth_word>) | (soixante +70 | <eighty> +10) dix <nth_word 7..9>
  nth_round: "! (<count> | +1) ((centième | centsième) *100 | millième *1000 | millionième *1000000)"
  nth: |
    (premier | première) +1 | <nth_below_100>
    ! (second | seconde) +2 | <nth_round> | (<hundreds> | <thousands> [<hundreds>]) [et] (<nth_below_100> | unième +1)
    ! +<digits 1..9> (er | ère | re | e | ème | me | ième | nd | nde | '°')
  ordinal: "! (le | la) <position>"
  denominator: |
    ! <half> +2 | tiers +3 | (quart | quarts) +4
    ! (<nth_word 5..16> | <nth_tens> | centième +100 | millième +1000) _s | <nth_below_100 17..99> _s @1
  fraction: "! un +1 (/<nth_below_100 5..99> | /<nth_round>) @1 | (<half> | [la] moitié) +1/2 @0.5"
  mixed: "! <cardinal> et quart +1/4"

  hour_unit: "! heures | heure | hr | hrs"
  time_unit: |
    ! (secondes | seconde | sec | secs) +1 | (minutes | minute | mins | mn) +60 | (heures | heure | hr | hrs) +3600
    ! (jours | jour | journées | journée | j | nuits | nuit) +86400 | (semaines | semaine) +604800 | mois +2592000
    ! (ans | an | années | année) +31536000
  some: "! <fraction> d | quart d +1/4 | (tout le | toute la | toute l | tout l) +1"
  length: "! <some> (+1/2 *<time_unit> et <half> | +1/4 *<time_unit> et quart | +3/4 *<time_unit> trois quarts)"
  whole_minutes: <small 2..59 2..20> minutes *60
  duration: |
    <small 2..90> (minutes *60 | secondes)
    <small 2..12> (heures *3600 [[et] <whole_minutes>] | jours *86400 | semaines *604800)
    (une heure +3600 | une minute +60 | une demi-heure +1800 | une heure et demie +5400 | un quart d'heure +900)
    ! (pendant | durant | pour | environ) <lengths>

  short_date: "! <day_month> | <month_day> @1.5"
  long_date: |
    <written_day> ~ '/' ~ <written_month> ~ '/' ~ <written_year>
    ! <day_first> | <month_first> @1.5
  calendar_unit: "! (jours | jour) days=1 | (semaines | semaine) days=7 | mois months=1 | (ans | an | années | année) years=1"
  before_noun: "! (ce | cette) +0 | [le | la] ((prochain | prochaine) +1 | (dernier | dernière) +-1)"
  after_noun: "! (prochain | prochaine | suivant | suivante) +1 | (dernier | dernière | passé | passée | précédent | précédente) +-1"
  which_week: "! week=<before_noun> semaine | [la] semaine week=<after_noun>"
  which_month: "! in_month=<before_noun> mois [ci] | [le] mois in_month=<after_noun>"
  which_year: "! in_year=<before_noun> année | [l] (année | an) in_year=<after_noun>"
  of: "! de | du | d"
  day: day=<small 1..31 2..28> |! <day_number> | day=<nth 1..31>
  year_part: <full_year> |! [<of> | en] <year> | [<of>] <which_year>
  month_part: "! [mois <of>] <month_name> [<year_part>] | <which_month>"
  calendar_date: |
    <day> <month_name> [<year_part>]
    premier day=1 <month_name> @2
    ! (<day> [jour] | dernier jour day=-1) [<of>] <month_part> | <month_name> [le] <day> [<year_part>] @0.5
    ! <full_year> <month_name> <day> | <day> @2.5
  near_day: |
    (aujourd'hui |! aujourdhui | ce soir | ce matin | ce jour | maintenant) days=0 | (demain |! [le] lendemain | le jour suivant | le jour d'après) days=1
    (après-demain days=2 | (hier |! la veille | le jour précédent | le jour d'avant) days=-1)
    ! avant-hier days=-2 | [le] surlendemain days=2
  week_day: |
    <weekday_name>
    (<weekday_name> (prochain |! suivant) |! prochain <weekday_name>) (week=1 |! direction=1 @0.5)
    ! ce <weekday_name> | (dernier <weekday_name> | <weekday_name> (dernier | passé | précédent)) (week=-1 | direction=-1 @0.5)
    ! <weekday_name> [de] <which_week> | <which_week> [le] <weekday_name> | <weekday_name> en huit days=7
    ! (nth=<nth 1..5> | dernier nth=-1) <weekday_name> <of> <month_part>
  named_day: |
    <near_day>
    [! le] <week_day>
    (le |! ) <calendar_date>
    <weekday_name> [! le] <calendar_date> @1.5
    ! le <weekday_name> <calendar_date> | [le] [<weekday_name>] <numeric_date> @2
  any_day: |
    ! <named_day> [matin | après-midi | soir]
    ! (dans | d'ici) <spans> | il y a -<spans> | <spans> (plus tard | après | plus tôt *-1 | avant *-1)
    ! <spans> (après | à partir <of> | avant *-1) <named_day>
  date: |
    <named_day>
    dans days=<small 2..10> jours @2
    ! [pour] <any_day>

  part_of_day: |
    du matin around=6 | de l'après-midi around=17 | du soir around=20
    ! [du | de | dans | en | ce | cet | cette] [le | la | l] ((matin | matinée | mat) around=6 | après-midi around=17 | (soir | soirée) around=20 | nuit around=24)
  half_day: <part_of_day> |! <am> | <pm> | [à | du | de] midi around=13
  named_hour: |
    midi hour=12 exact=1 | minuit hour=0 exact=1
    ! milieu (du jour | de [la] journée) hour=12 exact=1 | milieu <of> [la] (matin | matinée) hour=10 exact=1
    ! milieu <of> [l] après-midi hour=14 exact=1
  offset: "! [le | un] quart +15 | <small 1..59> [minutes | minute | min]"
  minus_offset: "! -<offset>"
  past: |
    et (demie |! demi) minutes=30 | et quart minutes=15 | moins le quart minutes=-15
    minute=<small 0..59 5..55> [! minutes | minute | min]
    ! moins minutes=<minus_offset> | et minutes=<offset> | minute=<zero_led> | trois quarts minutes=45 | pile | précises
  clock: |
    hour=<small 0..24 2..23> heures [<past>]
    hour=<integer 0..24 1..23> ~ h [~ minute=<two_digits 0..59>] @0.5
    (une heure hour=1 | <named_hour>) [<past>] @1.5
    ! <hour> <hour_unit> [<past>] | (<bare_clock> | <written_clock>) [<hour_unit>]
    ! <hour> [et <half> minutes=30 | et quart minutes=15 | moins minutes=<minus_offset>] @0.2
  moment: |
    <clock>
    <clock> <half_day> @0.5
    ! <part_of_day> [à | vers] <clock> | <clock> (<am> | <pm>) <part_of_day>
    ! dans from_now=<lengths> | maintenant from_now=0
  time: |
    <moment>
    ! (à | vers | pour | environ | [à] peu près | à environ) <moment> | <moment> environ

  double: "! double"
  triple: "! triple"
  spelling: "! deux <letter> ^2 @1"
  as_in: "! comme | de @0.5"
  unwritten: "! majuscule | lettre | numéro | tiret | espace"

sounds:
  deux: de
  sept: cette set cet
  vingt: vin vain
  cent: sans sang
  dix: dis
  six: si

confusable: [BDPTV, CS, FS, MN, GJ, QU, O0, E2]
