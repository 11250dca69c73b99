# Talking to a car's navigation system, in Mandarin. docs/new-domain.md explains the syntax.
language: zh
acts: [inform, deny, request, start, stop, confirm]
ignore: [courtesy]

generate: {train: 1200, valid: 300, dev: 0, test: 400, seed: 2}

slots:
  origin: {values: lexicon/places.txt}
  destination: {values: lexicon/places.txt}
  via: {values: lexicon/places.txt}
  category:
    values: [加油站, 停车场, 充电站, 餐厅, 酒店, 银行, 药店, 超市, 洗手间, 咖啡馆, 洗车店, 地铁站]
    synonyms: {餐厅: [饭馆, 吃饭的地方], 洗手间: [厕所], 酒店: [宾馆], 充电站: [充电桩]}
  route:
    values: [最快, 最短, 不走高速, 高速优先, 躲避拥堵, 少收费]
    synonyms: {最快: [快一点], 躲避拥堵: [不堵车], 少收费: [省钱]}
    unspoken: [dontcare]
  choice: {values: [第一个, 第二个, 第三个, 第四个, 第五个, 最后一个]}
  traffic: {}
  distance: {}
  arrival_time: {}

phrases:
  please: "[[你好 | 请 | 麻烦你 | 请问](courtesy) | | ]"
  thanks: "[[谢谢 | 好吗](courtesy) | 吧 | | | ]"
  go: [导航到, 带我去, 我要去, 我想去, 去, 开车去, 送我到, 帮我导航去]
  find: [找一下, 帮我找, 搜索, 查一查, 我想找]

sentences:
  - {text: "<please><go>{destination}<thanks>", weight: 4}
  - "{destination}怎么走"
  - "<please>到{destination}怎么去"
  - "[把]目的地[设为 | 改成 | 换成]{destination}"
  - "我[现在 | 马上 | 等一下]要到{destination}[开会 | 接人 | 办事 | ]"
  - "<please>规划一条去{destination}的路线"
  - "<please>从{origin}[到 | 去]{destination}[怎么走 | ]"
  - "从{origin}出发<go>{destination}"
  - "我在{origin}[想 | 要]去{destination}"
  - "起点是{origin}终点是{destination}"
  - "<go>{destination}[途经 | 路过 | 中间经过]{via}"
  - "先[去 | 到]{via}再[去 | 到]{destination}"
  - "[顺路去一下 | 添加途经点 | 路上停一下]{via}<thanks>"
  - "经过{via}去{destination}"
  - "<go>{destination}[要 | 选 | ]{route}[的路线 | ]"
  - "<please>[换一条 | 给我一条]{route}的[路 | 路线]"
  - "[路线 | 这次]选{route}<thanks>"
  - "按{route}的走法去{destination}"
  - "[哪条路都行 | 路线随便 | 怎么走都可以](route=dontcare)"
  - "<please><find>[附近的 | 最近的 | ]{category}<thanks>"
  - "[附近 | 前面 | 这里]有没有{category}"
  - "哪里有{category}"
  - "{destination}[附近 | 旁边]的{category}"
  - "[选 | 就 | 我要 | ]{choice}<thanks>"
  - "去{choice}[地方 | 结果]"
  - {text: "不[去 | 要去]{destination}[了 | ]", act: deny}
  - {text: "[别 | 不要]经过{via}", act: deny}
  - "不是{deny(destination)}是{destination}"
  - "<please>[前面堵不堵 | 路况怎么样 | 路上堵车吗](request(traffic))"
  - "去{destination}的[路堵不堵 | 路况怎么样](request(traffic))"
  - "<please>[还有多远 | 还剩几公里](request(distance))"
  - "[离 | 到]{destination}[还有多远 | 有几公里](request(distance))"
  - "<please>[几点能到 | 还要多久 | 什么时候到](request(arrival_time))"
  - "到{destination}[要多久 | 大概几点](request(arrival_time))"
  - "[开始导航 | 出发 | 现在就走](start)<thanks>"
  - "<please>[退出导航 | 结束导航 | 关掉导航 | 不用导航了](stop)"
  - "[对 | 是的 | 没错 | 就是这个](confirm)"
  - "[今天天气不错 | 放一首歌 | 我有点困了 | 把空调打开 | 你叫什么名字 | 声音大一点]"
