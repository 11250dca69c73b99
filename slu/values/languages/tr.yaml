# Numbers are written with spaces and without.
splitting: letters

lists:
  unit: [1, 1, "bir, iki, üç, dört, beş, altı, yedi, sekiz, dokuz"]
  tens: [10, 10, "on, yirmi, otuz, kırk, elli, altmış, yetmiş, seksen, doksan"]
  zero: [0, 1, "sıfır"]
  nth_unit: [1, 1, "birinci |! ilk, ikinci, üçüncü, dördüncü, beşinci, altıncı, yedinci, sekizinci, dokuzuncu"]
  nth_tens: [10, 10, "onuncu, yirminci, otuzuncu, kırkıncı, ellinci, altmışıncı, yetmişinci, sekseninci, doksanıncı, yüzüncü"]
  # With the endings that follow a number: "to seven", "at seven", "past seven".
  unit_ended: [1, 1, "bire | birde | biri, ikiye | ikide | ikiyi, üçe | üçte | üçü, dörde | dörtte | dördü,
    beşe | beşte | beşi, altıya | altıda | altıyı, yediye | yedide | yediyi, sekize | sekizde | sekizi,
    dokuza | dokuzda | dokuzu"]
  tens_ended: [10, 10, "ona | onda | onu, yirmiye | yirmide, otuza | otuzda, kırka | kırkta, elliye | ellide, altmışa,
    yetmişe, seksene, doksana, yüze"]
  month: [1, 1, "ocak, şubat, mart, nisan, mayıs, haziran, temmuz, ağustos, eylül, ekim, kasım, aralık"]
  weekday: [0, 1, "pazartesi, salı, çarşamba, perşembe, cuma, cumartesi, pazar"]

rules:
  minus: eksi
  point: virgül |! nokta
  million: "! milyon"
  billion: "! milyar"
  trillion: "! trilyon"
  decimal_mark: "','"
  group_mark: "! '.'"
  below_100: <unit> | <tens> [<unit>]
  below_1000: <below_100> | (yüz +100 | <unit 2..9> yüz *100) [<below_100>]
  thousands: (bin +1 | <below_1000 2..999> bin |! <integer 1..999> bin) *1000
  ended: "! [<tens 10..90>] <unit_ended> | <tens_ended>"
  ending: "! de | da | te | ta | e | a | ye | ya"
  scale: "! bin +1000"
  fraction: "! yarım +1/2 | çeyrek +1/4 @1"
  mixed: "! <cardinal> buçuk +1/2"
  measure: "! derece | dereceye | lira | tl"
  number: "! (yüzde | '%') (<signed> [<ending>] | <ended>) | <ended> @1.5 | <signed> <ending> @0.5"
  nth: |
    <nth_unit> | <nth_tens> | <tens> <nth_unit>
    ! +<digits 1..9> [inci | nci | uncu | ncu] @0.2

  hour_unit: "! saat"
  time_unit: |
    ! (saniye | saniyelik | sn) +1 | (dakika | dakikalık | dakikaya | dk) +60 | (saat | saatlik | saate) +3600
    ! gün +86400 | hafta +604800 | ay +2592000 | (yıl | sene) +31536000
  duration: <small 1..59> (saniye | dakika *60) | <small 1..12> saat *3600 | yarım saat +1800

  short_date: "! <day_month> | <month_day> @1.5"
  long_date: |
    <written_day> ~ '.' ~ <written_month> ~ '.' ~ <written_year>
    ! <day_first> | <month_first> @1.5
  calendar_unit: "! gün days=1 | hafta days=7 | ay months=1 | (yıl | sene) years=1"
  named_day: |
    bugün days=0 | yarın days=1 | dün days=-1 |! (öbür gün | yarından sonra) days=2 | (evvelsi | önceki) gün days=-2
    <weekday_name> [günü] | <day_number> <month_name> [<full_year>]
    ! ((haftaya | gelecek | önümüzdeki) week=1 | bu week=0 | geçen week=-1) <weekday_name> [günü]
  date: |
    <named_day>
    days=<small 2..20> gün sonra @1
    ! <named_day> <ending> | <spans> sonra | -<spans> önce | haftaya days=7

  part_of_day: sabah around=7 | akşam around=20 |! (öğleden sonra) around=17 | (öğlen | öğle) around=13 | gece around=24
  offset: "! <small 1..59> [dakika] | çeyrek +15"
  minus_offset: "! -<offset>"
  ended_hour: "! hour=<ended 1..24> | <hour> (<ending> | i | u | yi)"
  clock: |
    <written_clock> | <hour> | <hour> buçuk minute=30 | <bare_clock>
    ! <ended_hour> | <hour> (buçukta | buçuğa) minute=30 | (<written_clock> | <bare_clock>) <ending>
    ! <hour> minute=<ended 10..59>
    ! <ended_hour> (minutes=<offset> (geçe | geçiyor) | minutes=<minus_offset> (kala | var))
  time: |
    [<part_of_day>] <clock>
    ! [<part_of_day>] saat <clock> | gece yarısı hour=0 exact=1 | öğlen hour=12 exact=1 | from_now=<lengths> sonra

  unwritten: "! tire | boşluk"
