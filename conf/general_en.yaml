# Everyday English of no domain, to pretrain a recogniser on or to stand for "none of the above".
language: en

phrases:
  who: [i, you, we, they, she, he, my brother, your sister, the doctor, our teacher, the driver, nobody,
    everyone, the children, a young woman, an old man, his uncle, her neighbour, the judge, the queen]
  did: [found, wanted, opened, closed, carried, painted, bought, sold, dropped, watched, fixed, moved,
    washed, chose, forgot, brought, measured, enjoyed, took, gave away, picked up, looked at, asked for]
  do: [find, open, close, carry, bring, show me, check, call, play, read, send, change, start, stop,
    give me, get, make, turn off, switch on, look for, tell me about, put away, repeat]
  kind: [red, blue, green, yellow, big, little, heavy, quick, quiet, lazy, new, empty, broken, cheap,
    strange, usual, thick, smooth, wooden, favourite, other, next, last]
  thing: [door, window, table, chair, book, letter, picture, garden, bicycle, jacket, box, key, phone,
    radio, lamp, bridge, ticket, message, journey, question, machine, kitchen, village, river, engine,
    shoe, zebra, video, report, music, weather, news, address, number, clock, map, toy, bag, boat, song]
  where: [at home, in the city, near the station, by the sea, under the stairs, on the roof, at school,
    behind the church, across the street, in the north, outside, upstairs, at the office]
  when: [today, tomorrow, yesterday, this morning, last night, on monday, on thursday, every week,
    after lunch, before dinner, in the spring, right now, again, very soon, at half past four]
  digit: [zero, oh, one, two, three, four, five, six, seven, eight, nine]
  teen: [ten, eleven, twelve, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen, nineteen]
  tens: [twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety]
  number: "[<digit> | <teen> | <tens> | <tens> [one | two | three | four | five | six | seven | eight | nine]]"
  object: "[the | a | my | that | this | some] [<kind> | ] <thing>"

sentences:
  - {text: "<who> <did> <object> [<where> | <when> | ]", weight: 4}
  - {text: "[please | can you | could we | i'd like to | let's | ] <do> <object> [<when> | ]", weight: 3}
  - "[where | what | how old | whose] is <object>"
  - "[is there | do you have | who has | may i see] <object> [<where> | ]"
  - "<object> [is | was | looks | will be] [<kind> | <where>]"
  - "it [costs | takes | weighs] <number> [dollars | minutes | pounds | hours]"
  - "[hello | good morning | thank you | yes | no | sorry | help | goodbye | wait | never mind]"
  - "<who> [went | stayed | worked | slept] <where> <when>"
