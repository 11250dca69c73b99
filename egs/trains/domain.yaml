# Train timetables and fares, in Spanish: the task of Calvo 2013. docs/new-domain.md has the syntax.
language: es
acts: [inform, request, deny, affirm, negate, bye]
ignore: [courtesy, query]

generate: {train: 3000, valid: 400, dev: 0, test: 500}

slots:
  time: {}
  fare: {}
  duration: {}
  origin: &cities
    values: [
      A Coruña, Albacete, Alcalá de Henares, Algeciras, Alicante, Almería, Ávila, Badajoz,
      Barcelona, Bilbao, Burgos, Cáceres, Cádiz, Cartagena, Castellón, Ciudad Real, Córdoba, Cuenca,
      Gijón, Girona, Granada, Guadalajara, Huelva, Huesca, Jaén, Jerez de la Frontera, León, Lleida,
      Logroño, Lugo, Madrid, Málaga, Mérida, Murcia, Ourense, Oviedo, Palencia, Pamplona,
      Pontevedra, Salamanca, San Sebastián, Santander, Santiago de Compostela, Segovia, Sevilla,
      Soria, Tarragona, Teruel, Toledo, Valencia, Valladolid, Vigo, Vitoria, Zamora, Zaragoza,
    ]
    synonyms:
      A Coruña: [La Coruña]
      Girona: [Gerona]
      Jerez de la Frontera: [Jerez]
      Lleida: [Lérida]
      Ourense: [Orense]
      San Sebastián: [Donostia]
      Santiago de Compostela: [Santiago]
  destination: *cities
  date:
    type: date
    values: [hoy, mañana, en dos días, lunes, martes, miércoles, jueves, viernes, sábado, domingo]
    synonyms: {en dos días: [pasado mañana]}
  departure:
    type: time
    values: ["06:00", "07:00", "08:00", "08:30", "09:00", "10:00", "12:00", "15:00", "17:00", "19:30", "21:00"]
    synonyms:
      "06:00": [las seis de la mañana]
      "07:00": [las siete, las siete de la mañana]
      "08:00": [las ocho, las ocho de la mañana]
      "08:30": [las ocho y media]
      "09:00": [las nueve, las nueve de la mañana]
      "10:00": [las diez]
      "12:00": [las doce, mediodía]
      "15:00": [las tres de la tarde]
      "17:00": [las cinco, las cinco de la tarde]
      "19:30": [las siete y media de la tarde]
      "21:00": [las nueve de la noche]
  passengers: {type: number, values: [dos, tres, cuatro, cinco, seis]}
  train: {values: [AVE, Talgo, Euromed, regional, nocturno], unspoken: [dontcare]}
  class: {values: [turista, preferente], synonyms: {turista: [segunda], preferente: [primera]}}

phrases:
  hello: "[[hola | buenos días | buenas tardes | hola buenos días | hola buenas | por favor](courtesy) | ]"
  thanks: "[[por favor | gracias | si es tan amable](courtesy) | | | ]"
  ask: "[quería saber | quisiera saber | me gustaría conocer | me puede decir | dígame | necesito saber](query)"
  want: "[quiero ir | quería viajar | me gustaría ir | tengo que ir | necesito un billete](query)"
  times: "[[los horarios | horarios | el horario] [de trenes | de los trenes | ] [para ir | ] | a qué hora [sale el tren | hay trenes]](request(time))"
  fares: "[el precio [del billete | ] [para ir | ] | cuánto [cuesta | vale] [el billete | ir | ] | las tarifas](request(fare))"
  lasts: "[cuánto [tarda | dura el viaje] | la duración del viaje](request(duration))"
  to: "[a | a | hasta | con destino a] {destination}"
  from: "[de | desde | saliendo de] {origin}"
  route: ["<to>", "<from> <to>", "<to> <from>"]
  month: [enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre]
  day: [dos, tres, cuatro, siete, nueve, diez, doce, quince, dieciocho, veinte, veintiuno, veinticinco]
  when:
    - "[para | ] [hoy | mañana | pasado mañana](date)"
    - "[para el | el | el próximo] [lunes | martes | miércoles | jueves | viernes | sábado | domingo](date)"
    - "[para el | el | el día] [<day> de <month>](date)"
  hour: "[a | sobre | a partir de] {departure}"

sentences:
  - {text: "<hello> <ask> <times> <route> <thanks>", weight: 4}
  - {text: "<hello> <ask> <times> <route> <when>", weight: 2}
  - "<times> <route> [<when> | ] <thanks>"
  - "<hello> <ask> <times> <when> <from>"
  - "<ask> <times> y <fares> <route>"
  - {text: "<hello> <ask> <fares> <route> [en clase {class} | ]", weight: 2}
  - "<fares> [en {class} | en el {train} | ] <thanks>"
  - "<ask> <fares> para {passengers} [personas | viajeros | adultos]"
  - "<ask> <lasts> [<route> | ]"
  - "y <lasts> [en el {train} | ]"
  - {text: "<hello> <want> <route> [<when> | ] [<hour> | ]", weight: 3}
  - "<want> <when> <to> en [el | un] {train}"
  - "<want> <to> en {class} para {passengers} personas"
  - "<route> <thanks>"
  - "<from> <thanks>"
  - "<when> [<hour> | ] <thanks>"
  - "[salir | que salga | mejor] <hour>"
  - "somos {passengers} <thanks>"
  - "[prefiero | mejor en | en] [el {train} | {class}]"
  - "[me da igual el tren | cualquier tren | el tren que sea](train=dontcare)"
  - "[sí | sí sí | eso es | correcto | de acuerdo](affirm) <thanks>"
  - "[sí | vale](affirm) <ask> [<fares> | <times>]"
  - "[no | no no | no es eso](negate) [<to> | <from> | <when> | ]"
  - {text: "a {destination} no", act: deny}
  - {text: "desde {origin} no", act: deny}
  - "[adiós | eso es todo | nada más | hasta luego](bye) [[gracias | muchas gracias](courtesy) | ]"
