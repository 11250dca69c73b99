lists:
  unit: [1, 1, "uno |! un | una, dos, tres, cuatro, cinco, seis, siete, ocho, nueve"]
  teen: [10, 1, "diez, once, doce, trece, catorce, quince, dieciséis, diecisiete, dieciocho, diecinueve, veinte,
    veintiuno |! veintiún | veintiuna, veintidós, veintitrés, veinticuatro, veinticinco, veintiséis, veintisiete,
    veintiocho, veintinueve"]
  tens: [30, 10, "treinta, cuarenta, cincuenta, sesenta, setenta, ochenta, noventa"]
  hundreds: [200, 100, "doscientos |! doscientas, trescientos |! trescientas, cuatrocientos |! cuatrocientas,
    quinientos |! quinientas, seiscientos |! seiscientas, setecientos |! setecientas, ochocientos |! ochocientas,
    novecientos |! novecientas"]
  zero: [0, 1, "cero"]
  # Ordinals less their ending of gender.
  nth_unit: [1, 1, "primer, segund, tercer, cuart, quint, sext, séptim |! sétim, octav, noven"]
  nth_teen: [11, 1, "undécim |! decimoprimer, duodécim |! decimosegund, decimotercer, decimocuart, decimoquint,
    decimosext, decimoséptim, decimoctav |! decimooctav, decimonoven, , vigesimoprimer, vigesimosegund,
    vigesimotercer, vigesimocuart, vigesimoquint, vigesimosext, vigesimoséptim, vigesimoctav, vigesimonoven"]
  nth_tens: [10, 10, "décim, vigésim, trigésim, cuadragésim |! quadragésim, quincuagésim, sexagésim, septuagésim,
    octogésim, nonagésim"]
  nth_hundreds: [100, 100, "centésim, ducentésim, tricentésim, cuadringentésim |! cuadrigentésim, quingentésim,
    sexcentésim, septingentésim |! septigentésim, octingentésim |! octigentésim, noningentésim, milésim"]
  month: [1, 1, "enero |! ene, febrero |! feb, marzo |! mar, abril |! abr, mayo |! may, junio |! jun, julio |! jul,
    agosto |! ago, septiembre |! setiembre | sep | sept | set, octubre |! oct, noviembre |! nov, diciembre |! dic"]
  weekday: [0, 1, "lunes |! lun, martes |! mar, miércoles |! mié, jueves |! jue, viernes |! vie, sábado |! sáb,
    domingo |! dom"]
  alphabet: [A, 1, "alfa | alpha, bravo, charlie, delta, eco | echo, foxtrot, golf, hotel, india, juliet, kilo, lima,
    mike, november, oscar, papa, quebec, romeo, sierra, tango, uniform, víctor, whisky, x-ray, yankee, zulú"]
  letter_name: [A, 1, ", be | be larga | be grande, ce, de, , efe, ge, hache, i latina, jota, ka, ele, eme, ene | eñe, ,
    pe, cu, erre | ere, ese, te, , uve | ve | ve corta, uve doble | doble uve | doble ve | doble u, equis,
    i griega | ye, zeta | ceta"]
  letter_alike: [A, 1, "ha | ah, ve, se, , he | eh, , je, , y, , ca, el, , en, oh, , tu, , es"]

rules:
  one: "! (un | una) +1"
  and: y |! con
  minus: menos
  point: coma | punto |! con @0.5
  million: "! millones | millón | m"
  billion: "! millardos | millardo | mil millones"
  trillion: "! billones | billón"
  decimal_mark: "','"
  group_mark: "'.'"
  below_100: |
    <unit> | <teen> | <tens> [y <unit>]
    ! (diez +10 | veinte +20) y <unit> @1
  below_1000: |
    <below_100>
    cien +100 @1
    (ciento +100 <below_100> | <hundreds> [<below_100>])
  thousands: "(<below_1000 1..999 2..20> | +1 |! <integer 1..999>) mil *1000"
  scale: "! mil +1000 | (docena | docenas) +12 | (decena | decenas) +10 | (centenar | centenares | cientos) +100"
  unsigned: |
    ! (<one> | (media | medio) +1/2) *<scale> | docena +12 | un par [de] +2 @1
    ! (<count> | +1) (+1/2 *<scale> <and> (medio | media) | +1/4 *<scale> <and> [un] cuarto | +3/4 *<scale> <and> tres cuartos)
    ! <cardinal> (sobre | entre | de cada) /<cardinal>
  signed: "! -<unsigned> [grados] bajo cero | <unsigned> negativo *-1"
  measure: "! por ciento | grado | grados"
  gender: _o | _a
  nth_word: (<nth_unit> | <nth_teen> | <nth_tens>) <gender> |! <nth_hundreds> <gender> | primer +1 | tercer +3
  nth: |
    <nth_word>
    ! [<nth_hundreds> <gender>] [<nth_tens> <gender>] <nth_word 1..9> | <nth_hundreds> <gender> <nth_word 10..99>
    ! <count> (_avo | _ava) | +<digits 1..9> (o | a | '°' | er | ro | ra | ero | era | do | da | to | ta | mo | ma | vo | va | no | na)
  ordinal: "! (el | la) <position>"
  denominator: |
    ! (medio | medios) +2 | (tercio | tercios) +3 | <count> (_avo | _avos | _ava | _avas | avo | avos)
    ! (<nth_unit 4..9> | <nth_tens> | <nth_hundreds> | millonésim +1000000) (_o | _os | _a | _as) [parte | partes]
  fraction: "! (medio | media | [la] mitad) +1/2 @0.5"
  mixed: "! <cardinal> y cuarto +1/4"

  hour_unit: "! horas | hora | hrs | hr | hs"
  time_unit: |
    ! (segundos | segundo | seg | segs) +1 | (minutos | minuto | mins) +60 | (horas | hora | hrs | hr | hs) +3600
    ! (días | día | d | noches | noche) +86400 | (semanas | semana) +604800 | (quincenas | quincena) +1296000
    ! (meses | mes) +2592000 | (años | año) +31536000
  some: "! <fraction> de | cuarto de +1/4 | un par de +2 | (todo el | toda la | otro | otra) +1"
  length: |
    ! (<some> | +1) (+1/2 *<time_unit> y (media | medio) | +1/4 *<time_unit> y cuarto)
    ! [el | la | un | una] <time_unit> (entero | entera | completo | completa)
  whole_minutes: <small 2..59 2..20> minutos *60
  duration: |
    <small 2..90 2..20> (minutos *60 | segundos)
    <small 2..12> (horas *3600 [y <whole_minutes>] | días *86400 | semanas *604800)
    (una hora +3600 | un minuto +60 | media hora +1800 | una hora y media +5400 | un cuarto de hora +900)
    ! (durante | por | unos | unas) <lengths>

  short_date: "! <day_month> | <month_day> @1.5"
  long_date: |
    <written_day> ~ '/' ~ <written_month> ~ '/' ~ <written_year>
    ! <day_first> | <month_first> @1.5
  calendar_unit: "! (días | día) days=1 | (semanas | semana) days=7 | (meses | mes) months=1 | (años | año) years=1"
  before_noun: "! (este | esta) +0 | [el | la] ((próximo | próxima | siguiente) +1 | (pasado | pasada | último | última | anterior) +-1)"
  after_noun: "! (que viene | próximo | próxima | siguiente | entrante) +1 | (pasado | pasada | anterior) +-1 | actual +0"
  which_week: "! week=<before_noun> semana | [la] semana week=<after_noun>"
  which_month: "! in_month=<before_noun> mes | [el] mes in_month=<after_noun>"
  which_year: "! in_year=<before_noun> año | [el] año in_year=<after_noun>"
  of: de |! del
  day: <day_number> |! day=<nth 1..31>
  year_part: de <full_year> |! [<of>] [año] <year> | [<of>] <which_year>
  month_part: <month_name> [<year_part>] |! <which_month> | mes de <month_name> [<year_part>]
  calendar_date: |
    [! día] <day> de <month_name> [<year_part>]
    ! [día] (<day> [día] | último día day=-1) [<of>] <month_part> | <month_name> [el] <day> [<year_part>] @0.5
    ! <day> <of> <month_number> <of> <year> @1 | <full_year> <month_name> <day>
    día <day_number> @1.5
    ! <day> @2.5
  near_day: |
    (hoy |! hoy mismo | esta noche | este día | ahora | el día de hoy) days=0 | (mañana |! el día de mañana | el día siguiente | al día siguiente) days=1
    ((pasado mañana |! [el día] después de mañana) days=2 | (ayer |! anoche | el día anterior | el último día | el día de ayer) days=-1)
    ! (anteayer | antier | [el día] antes de ayer | anteanoche) days=-2 | el (próximo | siguiente) día days=1
  week_day: |
    <weekday_name>
    (próximo <weekday_name> | <weekday_name> (que viene |! próximo | siguiente) |! siguiente <weekday_name>) (week=1 |! direction=1 @0.5)
    ! este <weekday_name> | ((pasado | último) <weekday_name> | <weekday_name> (pasado | anterior)) (week=-1 | direction=-1 @0.5)
    ! <weekday_name> [de] <which_week> | <which_week> [el] <weekday_name>
    ! (nth=<nth 1..5> | último nth=-1) <weekday_name> <of> <month_part>
  named_day: |
    <near_day>
    (el |! ) (<week_day> | <calendar_date>)
    el <weekday_name> <calendar_date> @1.5
    ! <weekday_name> [el] <calendar_date> | [el] [<weekday_name>] <numeric_date> @2
  any_day: |
    ! <named_day> [(por | en) la (mañana | tarde | noche)]
    ! (en | dentro de) <spans> | hace -<spans> | <spans> (después | más tarde | atrás *-1 | antes *-1)
    ! <spans> (después | a partir | antes *-1) <of> <named_day> | <spans> desde <named_day>
  date: |
    <named_day>
    (dentro de | en) days=<small 2..10> días @2
    ! [para] <any_day>

  part_of_day: |
    (de |! por | en | a) la (mañana around=7 | tarde around=17 | noche around=23)
    ! [de | por | en] [la] (madrugada around=4 | medianoche around=24) | [del | al | de] (mediodía | medio día) around=13
    ! [esta | de] (mañana around=7 @1 | tarde around=17 | noche around=23)
  half_day: <part_of_day> |! <am> | <pm>
  article: las |! la
  named_hour: "[! el | al] (mediodía |! medio día) hour=12 exact=1 | [! la] (medianoche |! media noche) hour=0 exact=1"
  offset: (cuarto +15 | <small 1..59 5..25> [! minutos | minuto | min] |! un cuarto +15 | tres cuartos +45)
  minus_offset: -<offset>
  past: y media minutes=30 | y minutes=<offset> | menos minutes=<minus_offset> |! con minutes=<offset>
  base_hour: "! [<article>] (<hour> [<hour_unit>] | <written_clock>) | <named_hour>"
  clock: |
    las hour=<small 0..24 2..12> [<past> |! <hour_unit>]
    (la una hour=1 [<past>] | las (<bare_clock> | <written_clock>)) @0.5
    ! [<article>] (<hour> [<hour_unit>] [<past> | en punto] | (<bare_clock> | <written_clock>) [<hour_unit>])
    ! [<article>] <hour> <hour_unit> <minute> [minutos | min] | <named_hour> <past>
    ! minutes=<minus_offset> (para | antes de) <base_hour> | minutes=<offset> (pasadas | pasada | pasados | después de) [de] <base_hour>
  moment: |
    <clock> <half_day>
    <clock>
    <named_hour> @2
    ! <part_of_day> [a] <clock> | <base_hour> <half_day> (<past> | en punto) | <clock> (<am> | <pm>) <part_of_day>
    ! (en | dentro de) from_now=<lengths> | ahora [mismo] from_now=0
  time: |
    <moment>
    ! (a | sobre | hacia | para | a eso de | alrededor de | cerca de) <moment>

  double: "! doble"
  triple: "! triple"
  as_in: "! de | como | como en"
  unwritten: "! mayúscula | letra | número | guion | espacio | barra"

regions:
  mx us gt do hn ni pa pr sv 419:
    decimal_mark: "'.'"
    group_mark: "','"

sounds:
  dos: tos
  tres: tras
  seis: sois
  doce: dose
  cien: sien

confusable: [BVDPT, CS, FS, MNL, GJ, IY, QU, O0]
