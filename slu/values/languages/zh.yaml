# Traditional and accountants' characters are read as the usual ones.
variants: {一: 壹, 二: 贰貳弍, 三: 叁參叄, 四: 肆, 五: 伍, 六: 陆陸, 七: 柒, 八: 捌, 九: 玖, 十: 拾, 百: 佰, 千: 仟,
  万: 萬, 亿: 億, 两: 兩, 零: 〇○, 点: 點, 后: 後, 周: 週, 礼: 禮, 号: 號, 时: 時, 钟: 鐘鍾, 个: 個, 这: 這, 负: 負,
  约: 約, 过: 過, 间: 間, 里: 裡裏, 现: 現, 双: 雙, 对: 對, 块: 塊, 头: 頭, 当: 當,
  国: 國, 庆: 慶, 劳: 勞, 动: 動, 节: 節, 写: 寫, 钱: 錢, 杠: 槓, 横: 橫, 俩: 倆, 摄: 攝, 儿: 兒}

lists:
  unit: [1, 1, "一 |! 幺, 二 |! 两, 三, 四, 五, 六, 七, 八, 九"]
  zero: [0, 1, "零"]
  day_of_week: [0, 1, "一, 二, 三, 四, 五, 六, 日 | 天 |! 七"]
  radio_digit: [0, 1, "洞, , , , , , , 拐, , 勾"]

rules:
  and: "! 又 | 零"
  minus: 负 | 零下
  point: 点
  million: "! m"
  decimal_mark: "'.'"
  group_mark: "','"
  figure: <unit> |! <integer 1..9>
  below_100: |
    <unit>
    (十 +10 | <figure 2..9> 十 *10 |! <figure 1..1> 十 *10 | 廿 +20 | 卅 +30) [<figure>]
  # A last digit with no unit after it is of the next lower unit: 两百五 is 250.
  short_tens: <figure> *10
  short_hundreds: <figure> *100
  short_thousands: <figure> *1000
  short_ten_millions: <figure> *10000000
  leading: <unit 3..9> | 一 +1 | 两 +2 |! <figure>
  below_1000: |
    <below_100>
    <leading> 百 *100 [零 <figure> | <below_100 10..99 20..99> | <short_tens> |! [零] <count_10>]
    ! 百 +100 @1
  count_10: "! <integer 10..99> | <below_100 10..99>"
  below_10000: |
    <below_1000>
    <leading> 千 *1000 [零 <below_1000 1..999 1..9> | <below_1000 100..999> | <short_hundreds> |! 零 <integer 1..999> | [零] <count_10> | <integer 100..999>]
  myriad: "<below_10000> |! <integer 1..9999>"
  words: |
    <below_10000>
    (<leading> |! <myriad> | <integer>) 万 *10000 [<short_thousands> |! 零 <myriad> | <myriad 10..9999>]
  hundred_millions: |
    ! <count> 亿 *100000000 [<short_ten_millions> | 零 <count 1..99999999> | <count 10..99999999>]
  cardinal: |
    ! <hundred_millions> | <count> 兆 *1000000000000 [[零] (<hundred_millions> | <count>)] | 俩 +2 | 仨 +3
  scale: |
    ! 百 +100 | 千 +1000 | 万 +10000 | 十万 +100000 | 百万 +1000000 | 千万 +10000000 | 亿 +100000000
    ! 百亿 +10000000000 | 千亿 +100000000000 | (万亿 | 兆) +1000000000000 | 打 +12 | (双 | 对) +2
  parts: "! (<cardinal> | 千 +1000 | 万 +10000) 分之"
  one_part: "! +1 /<parts>"
  fraction: "! <one_part> (*<cardinal> | *<decimal> | *<negative>) @0.5 | (半 | 一半) +1/2"
  negative: "! (负 | '-') -<cardinal>"
  unsigned: "! 半 +1/2 *<scale>"
  signed: "! 正 <unsigned>"
  number: "! 百分之 <signed> | <count> 块 .<figure> [毛]"
  measure: "! 度 | 摄氏度 | 个 | 元 | 块 | 块钱"
  position: 第 <count 1..1000000000 1..30> [! 个 | 名 | 位 | 次]

  hour_unit: "! [个] (小时 | 钟头)"
  time_unit: |
    ! (秒 | 秒钟) +1 | (分钟 | 分) +60 | (刻钟 | 刻) +900 | [个] (小时 | 钟头) +3600 | 时 +3600 @1
    ! (天 | 日 @1) +86400 | (周 | [个] (星期 | 礼拜)) +604800 | 个月 +2592000 | 年 +31536000
  some: "! <count> 个半 +1/2 | (整 | 全 | 一整) +1"
  length: "! <count> +1/2 *<time_unit> 半 [钟]"
  counted: <small 3..59 3..12> | 一 +1 | 两 +2
  whole_minutes: <small 3..59> 分钟 *60
  duration: |
    <small 3..90> (分钟 *60 | 秒)
    <counted> ([个] 小时 *3600 [<whole_minutes>] | 天 *86400 | 周 *604800 | 分钟 *60)
    (半 [个] 小时 +1800 | <counted> 个半小时 +1/2 *3600 | 一刻钟 +900) @0.5
    ! (大约 | 大概 | 约) <lengths> [左右] | <lengths> 左右

  short_date: "! <month_day> | <day_month> @1.5"
  two_digit_year: "! (yy=<two_digits 10..99> | yy=<zero_led>)"
  long_date: "! <two_digit_year> <separator> <month_day> @1.5 | <day_first> @1 | <month_first> @2"
  calendar_unit: "! (天 | 日) days=1 | (周 | [个] (星期 | 礼拜)) days=7 | 个月 months=1 | 年 years=1"
  span: "! 半年 months=6 | 半个月 days=15"
  year_digits: "&<digit> &<digit> &<digit> &<digit> +0"
  named_year: |
    year=<integer 1000..2999 1950..2035> 年
    (今 in_year=0 | 明 in_year=1 |! 去 in_year=-1 | 后 in_year=2 | 前 in_year=-2) 年
    ! (<full_year> | year=<year_digits 1000..2999> | yy=<digits_2 2..2> | yy=<small 10..99> | yy=<zero_led>) 年
  which: |
    (这 |! 本) [个] +0 | 下 [个] +1
    (上 [个] +-1 | 下下 [个] +2 |! 上上 [个] +-2 | 下一 [个] +1 | 上一 [个] +-1 | 这一 [个] +0) @1.5
  week: 周 | 星期 |! 礼拜
  weekday: <week> <day_of_week>
  day_mark: 号 | 日
  named_month: |
    <month_number> 月 [! 份]
    <named_year> <month_number> 月 @1
    in_month=<which> 月 @1.5
  calendar_date: |
    <named_month> [! 的] <day_number> <day_mark>
    <day_number> 号 @1.5
    ! <day_number> 日 @1.5 | <named_month> <day_number> @0.5 | <named_month> [的] (最后一天 | 底) day=-1
    ! <named_month> [的] (第 nth=<small 1..5> | 最后一 nth=-1) 个 <weekday_name>
    ! [<named_year>] (元旦 month=1 day=1 | 国庆节 month=10 day=1 | 劳动节 month=5 day=1)
  near_day: |
    (今天 |! 今日 | 今儿 | 今晚 | 今早 | 当天 | 现在) days=0 | (明天 |! 明日 | 明儿 | 明晚 | 明早 | 次日) days=1
    (后天 |! 后日) days=2
    (大后天 days=3 | (昨天 |! 昨日 | 昨晚) days=-1 |! (前天 | 前日) days=-2 | 大前天 days=-3 | 大大后天 days=4 | 大大前天 days=-4) @1
  week_day: |
    <weekday_name>
    week=<which> <weekday_name>
    ! week=<which> <week> [的] <weekday_name>
  named_day: <near_day> | <week_day> | <calendar_date>
  date: |
    <named_day>
    days=<counted> 天后 @2
    ! (<calendar_date> | <numeric_date>) <weekday_name> | <weekday_name> <calendar_date>
    ! [<named_day> [的]] <spans> [之 | 以] 后 | [<named_day> [的]] -<spans> [之 | 以] 前 | 过 <spans>
    ! <named_day> <part_of_day_alone>
  part_of_day_alone: "! 早上 | 上午 | 中午 | 下午 | 晚上"

  part_of_day: |
    (早上 | 上午 |! 早晨 | 清晨 | 早 | 今早 | 明早 | 清早) around=7
    (下午 |! 午后) around=17
    (晚上 |! 今晚 | 明晚 | 晚 | 晚间 | 夜晚) around=22
    (中午 around=13 | 凌晨 around=4 | 傍晚 around=18 | (半夜 |! 夜里 | 深夜 | 午夜 | 夜间) around=24) @1
  hour: 两 hour=2 @2
  spoken_minute: |
    半 minute=30
    <minute> [分]
    (一刻 minute=15 | 三刻 minute=45) @1.5
    ! minute=<small 0..9> (分 | @1) | (<minute> | minute=<small 0..9>) (分 | 点) (<second> | second=<small 0..9>) [秒]
  offset: "! <small 1..59> [分 | 分钟] | 一刻 +15"
  minus_offset: "! -<offset>"
  clock: |
    <hour> 点 [! 钟 | 整 | 钟整]
    <hour> 点 <spoken_minute>
    <written_clock> @1.5
    ! <hour> 时 [整 | <spoken_minute>] | <hour> 点 (过 minutes=<offset> | 差 minutes=<minus_offset>)
    ! 差 minutes=<minus_offset> <hour> 点 | <hour> 点半钟 minute=30
  moment: |
    <part_of_day> <clock>
    <clock> @0.5
    ! (中午 | 正午) hour=12 exact=1 | 午夜 hour=0 exact=1 | <clock> (<am> | <pm>) | <hour> (<am> | <pm> | @2)
    ! from_now=<lengths> [之 | 以] 后 | 过 from_now=<lengths> | 现在 from_now=0
  time: |
    <moment>
    ! (大约 | 大概 | 约 | 在) <moment> [左右] | <moment> (左右 | 前后)

  double: "! 两个"
  triple: "! 三个"
  unwritten: "! 杠 | 横杠 | 大写 | 小写"
  spelling: "! &<radio_digit> @0.5"

confusable: [BDPT, CZ, FSX, MN, GJ, E1, IR2, O0]
