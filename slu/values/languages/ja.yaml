variants: {一: 壱, 二: 弐, 三: 参, 十: 拾, 万: 萬, 零: 〇○, か: ヶケカヵ箇}

lists:
  unit: [1, 1, "一 |! いち, 二 |! に, 三 |! さん, 四 |! よん, 五 |! ご, 六 |! ろく, 七 |! なな, 八 |! はち, 九 |! きゅう"]
  zero: [0, 1, "零 |! ゼロ"]
  kanji: [1, 1, "一, 二, 三, 四, 五, 六, 七, 八, 九"]
  native: [1, 1, "ひとつ | ひとり, ふたつ | ふたり, みっつ, よっつ, いつつ, むっつ, ななつ, やっつ, ここのつ"]
  day_of_week: [0, 1, "月, 火, 水, 木, 金, 土, 日"]

rules:
  minus: マイナス |! 氷点下
  point: 点 |! てん
  decimal_mark: "'.'"
  group_mark: "','"
  # に and ご are also particles, so kana count only before じゅう, and for other digits.
  figure: <kanji> |! <integer 1..9> | <unit 1..1> | <unit 3..4> | <unit 6..9>
  below_100: |
    <kanji> |! <figure>
    (十 +10 | <kanji 2..9> 十 *10 |! <integer 2..9> 十 *10 | じゅう +10 | <unit 2..9> じゅう *10) [<kanji> |! <figure> | ご +5]
  below_1000: |
    <below_100>
    (百 +100 | <kanji 2..9> 百 *100 |! <figure> 百 *100 | ひゃく +100) [<below_100> |! <integer 1..99>]
  below_10000: |
    <below_1000>
    (千 +1000 | <kanji 2..9> 千 *1000 |! <figure> 千 *1000) [<below_1000> |! <integer 1..999>]
  myriad: "<below_10000> |! <integer 1..9999>"
  words: |
    <below_10000>
    <myriad 1..9999 1..99> 万 *10000 [<myriad>]
  hundred_millions: "! <count> 億 *100000000 [<count 1..99999999>]"
  cardinal: "! <hundred_millions> | <count> 兆 *1000000000000 [<hundred_millions> | <count>] | <native>"
  scale: "! 百 +100 | 千 +1000 | 万 +10000 | 億 +100000000"
  one_part: "! +1 /<cardinal> 分の"
  fraction: "! <one_part> *<cardinal> @0.5 | 半分 +1/2"
  measure: "! 度 | パーセント | 円 | 個 | つ | 人 | 名 | 本 | 枚 | 回"
  position: |
    <count 1..1000000000 1..30> 番目 |! 第 <count 1..1000000000> | <count 1..1000000000> (番 | つ目 | 個目) | 最初 +1

  hour_unit: "! 時間"
  time_unit: |
    ! 秒 [間] +1 | 分 [間] +60 | 時間 +3600 | (日間 | 日 @1) +86400 | 週間 +604800 | か月 [間] +2592000 | 年 [間] +31536000
  length: "! <count> +1/2 *<time_unit> 半"
  duration: |
    <small 1..59> (分 *60 | 分間 *60 | 秒)
    <small 1..12> (時間 *3600 | 時間半 +1/2 *3600)

  short_date: "! <month_day> | <day_month> @1.5"
  calendar_unit: "! 日 days=1 | 週間 days=7 | か月 months=1 | 年 years=1"
  named_year: |
    year=<integer 1000..2999 1950..2035> 年
    ! (<full_year> | 今 in_year=0 | 来 in_year=1 | (去 | 昨) in_year=-1 | 再来 in_year=2) 年
  which: 今 +0 | 来 +1 |! 先 +-1 | 再来 +2
  weekday: <day_of_week> 曜 [日]
  calendar_date: |
    [<named_year>] <month_number> 月 <day_number> 日
    ! <day_number> 日 @1.5 | (in_month=<which> | [<named_year> [の]] <month_number>) 月 [の] <day_number> 日
  named_day: |
    (今日 |! きょう | 本日 | 今夜 | 今晩) days=0 | (明日 |! あした | あす) days=1 | (明後日 |! あさって) days=2
    (昨日 |! きのう) days=-1 |! (一昨日 | おととい) days=-2 | (明々後日 | しあさって) days=3
    <weekday_name> | week=<which> 週 [の] <weekday_name> | <calendar_date>
    ! (次 | 今度) の <weekday_name> direction=1 | <calendar_date> <weekday_name>
  date: |
    <named_day>
    days=<small 2..20> 日後 @1
    ! <spans> 後 | -<spans> 前

  part_of_day: |
    (朝 | 午前 |! 今朝) around=6
    午後 around=18 | (夜 |! 今夜 | 今晩 | 晩) around=22 |! 夕方 around=18 | (昼 | お昼) around=13 | (深夜 | 夜中) around=24
  minus_offset: "! -<small 1..59> 分"
  clock: |
    <hour> 時 [半 minute=30 | minute=<small 1..59> 分]
    <written_clock> @1.5
    ! <hour> 時 (minutes=<minus_offset> 前 | <minute> | ちょうど) | <hour> ':' <minute>
  time: |
    [<part_of_day>] <clock>
    ! <part_of_day> の <clock> | [<part_of_day> [の]] <clock> (頃 | ごろ) | 正午 hour=12 exact=1 | from_now=<lengths> 後

  unwritten: "! ハイフン"
