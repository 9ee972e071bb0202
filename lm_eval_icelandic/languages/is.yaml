name: Icelandic
lower_case: {}
conjunctions: {or: eða, and: og}

# Regular expressions in lower case, for reading a label out of prose. answers/grammar.py puts them to use.
answer_words:
  answer_nouns: ['(?:loka)?svar(?:ið)?', 'niðurstaðan?', 'tilfinning(?:in)?', 'lyndi(?:ð)?', flokkun]
  option_nouns: ['(?:svar|val)?möguleik(?:i|a|inn|ann)', '(?:svar|val)?kost(?:ur|urinn|inn)?', '(?:staf)?lið(?:ur)?', '(?:bók)?staf(?:ur|urinn|inn)']
  chooses:
    - '(?:rétt(?:ast)?|best|líklegast)(?:[ia]|ur)? (?:svar(?:ið)?|val(?:ið)?|lausn(?:in)?|(?:svar|val)?(?:möguleik|kost)\w*)'
    - 'rétt(?=\W*:)'
    - '(?:ég vel|vel ég|(?:ég m[yu]ndi|m[yu]ndi ég) (?:velja|svara)|val mitt|mitt val)'
  copulas: [er, sé, væri, verður, '(?:hlýtur|ætti|virðist|mun|m[yu]ndi) (?:því )?(?:að )?vera']
  fillers: [mitt, því, þá, þess vegna, þar af leiðandi, sem sagt, samt, hér, líklega, sennilega, augljóslega, auðvitað, eftirfarandi, svar, 'við (?:þessari )?spurningu(?:nni)?(?: þinni)?', 'í (?:þessum texta|textanum)', textans]
  confirms: ['(?:er|sé) (?:því )?(?:rétt(?:ur|ast|astur)?(?! (?!svar|því|þar sem|vegna|af því|enda|en\b|og\b)\w)|(?:rétt|best|líklegast)[ia] \w+)', 'rétt(?! \w)', '(?:passar|á) best']
  denies_next: [ekki, hvorki, né, 'eng(?:in|inn|ar|ir|um)', ekkert, frekar en, fremur en]
  doubts: [ef, hvort, '(?:held|tel) (?:ég )?ekki', '(?:rangt|röng) sv[aö]r', 'ekki(?: \w+){1,3} að']
  denies_last: ['eru? (?:líka |einnig )?(?:ekki|rang\w+|röng)', 'rangt(?! \w)', '(?:kemur|koma|passar?|á|eiga|getur|geta) ekki', ef]
  joins: [eða, og]
  follows_letter: [því, þar, af, vegna, sem, en, enda, heldur, passar, kemur]
  refuses:
    - '(?:ekkert|enginn|hvorugt|hvorugur)(?: af| þessara)? (?:rétt\w* )?(?:sv[aö]r|(?:svar|val)?(?:möguleik|kost)|þess|þeirra|ofan)\w*'
    - 'ekki (?:á )?meðal (?:sv[aö]r|(?:val)?(?:möguleik|kost))\w*'
  others: ['hin(?:ir|um|na|ar)?', aðrir, öðrum]
  deliberates: [skoðum, förum yfir, athugum, reiknum, greinum hvern, byrjum, við skulum, skref fyrir skref, skref 1]
  concludes: [þess vegna, þar af leiðandi, því er, er því, þannig að, sem sagt, í heild, á heildina litið]
label_forms:
  positive: 'jákvæ(?:tt|ð(?:ur|an|um|s|a|ri|rar|u|ir|ar|ra|i)?)'
  neutral: 'hlutlaus(?:t|an|um|s|a|ri|rar|u|ir|ar|ra|i)?'
  negative: 'neikvæ(?:tt|ð(?:ur|an|um|s|a|ri|rar|u|ir|ar|ra|i)?)'
  # Not before a correction.
  correct: 'já|jú|setningin er (?:málfræðilega )?rétt(?! svona| þannig| á þennan)'
  incorrect: 'nei|setningin er (?:málfræðilega )?(?:röng|ekki (?:málfræðilega )?rétt)'

prompts:
  scandeval:
    sentiment:
      prefix: "Eftirfarandi eru yfirferðir ásamt lyndisgildi þeirra, sem getur verið 'jákvætt', 'hlutlaust' eða 'neikvætt'."
      base: "Yfirferð: {text}\nLyndi: {label}"
      instruction: "Texti: {text}\n\nFlokkaðu tilfinninguna í textanum. Svaraðu með 'jákvætt', 'hlutlaust' eða 'neikvætt'."
      labels: &sentiments {positive: jákvætt, neutral: hlutlaust, negative: neikvætt}
    acceptability:
      prefix: "Eftirfarandi eru setningar og hvort þær eru málfræðilega réttar."
      base: "Setning: {text}\nMálfræðilega rétt: {label}"
      instruction: "Setning: {text}\n\nGreinið hvort setningin er málfræðilega rétt eða ekki. Svarið skal vera 'já' ef setningin er rétt og 'nei' ef hún er ekki."
      labels: &verdicts {correct: já, incorrect: nei}
    ner:
      prefix: "Eftirfarandi eru setningar ásamt JSON lyklum með nefndum einingum sem koma fyrir í setningunum."
      base: "Setning: {text}\nNefndar einingar: {label}"
      instruction: "Setning: {text}\n\nGreinið nefndu einingarnar í setningunni. Þú ættir að skila þessu sem JSON orðabók með lyklunum {keys}. Gildin ættu að vera listi yfir nefndu einingarnar af þeirri gerð, nákvæmlega eins og þær koma fram í setningunni."
      labels: &entity_types {PER: einstaklingur, LOC: staðsetning, ORG: stofnun, MISC: ýmislegt}
    reading: &reading
      prefix: "Eftirfarandi eru textar með tilheyrandi spurningum og svörum."
      base: "Texti: {text}\nSpurning: {question}\nSvaraðu með að hámarki 3 orðum: {label}"
      instruction: "Texti: {text}\n\nSvaraðu eftirfarandi spurningu um textann að hámarki í 3 orðum.\n\nSpurning: {question}"
    choice:
      prefix: "Eftirfarandi eru fjölvalsspurningar (með svörum)."
      question: "{question}\nSvarmöguleikar:\n{options}"
      base: "Spurningar: {text}\nSvara: {label}"
      instruction: "Spurningar: {text}\n\nSvaraðu eftirfarandi spurningum með {labels}."
    summary:
      prefix: "Eftirfarandi eru fréttagreinar með tilheyrandi samantektum."
      base: "Fréttagrein: {text}\nSamantekt: {label}"
      instruction: "Fréttagrein: {text}\n\nSkrifaðu samantekt um ofangreindu grein."

    # ScandEval has no such tasks. These are model-written, and no native speaker has checked them.
    classification:
      prefix: "Eftirfarandi eru textar ásamt flokki þeirra, sem getur verið {labels}."
      base: "Texti: {text}\nFlokkur: {label}"
      instruction: "Texti: {text}\n\nFlokkaðu textann. Svaraðu með {labels}, og engu öðru."
    answer_text:
      base: "Spurning: {text}\nSvar: {label}"
      instruction: "Spurning: {text}\n\nSkrifaðu aðeins svarið."
    inflection:
      prefix: "Eftirfarandi eru orð og orðasambönd ásamt beygingarmyndum þeirra."
      base: "Orð: {text}\nBeyging: {question}\nBeygingarmynd: {label}"
      instruction: "Orð: {text}\nBeyging: {question}\n\nSkrifaðu umbeðna beygingarmynd, og ekkert annað."
    from_english:
      prefix: "Eftirfarandi eru enskir textar ásamt íslenskum þýðingum þeirra."
      base: "Enska: {text}\nÍslenska: {label}"
      instruction: "Enska: {text}\n\nÞýddu textann á íslensku. Skrifaðu aðeins þýðinguna."
    to_english:
      prefix: "Eftirfarandi eru íslenskir textar ásamt enskum þýðingum þeirra."
      base: "Íslenska: {text}\nEnska: {label}"
      instruction: "Íslenska: {text}\n\nÞýddu textann á ensku. Skrifaðu aðeins þýðinguna."

  euroeval:
    sentiment:
      prefix: "Hér fyrir neðan eru textabrot ásamt lyndisgildi þeirra sem getur verið 'jákvætt', 'hlutlaust' eða 'neikvætt'."
      base: "Textabrot: {text}\nViðhorf: {label}"
      instruction: "Textabrot: {text}\n\nGreindu lyndið í textabrotinu. Svaraðu með {labels}, og ekkert annað."
      labels: *sentiments
    acceptability:
      prefix: "Hér fyrir neðan eru setningar ásamt mati á því hvort þær eru málfræðilega réttar."
      base: "Setning: {text}\nMálfræðilega rétt: {label}"
      instruction: "Setning: {text}\n\nGreindu hvort setningin er málfræðilega rétt. Svaraðu með 'já' ef setningin er rétt og 'nei' ef hún er það ekki."
      labels: *verdicts
    ner:
      prefix: "Eftirfarandi eru setningar ásamt JSON lyklum með nefndum einingum sem koma fyrir í setningunum."
      base: "Setning: {text}\nNafneiningar: {label}"
      instruction: "Setning: {text}\n\nGreindu nefndu einingarnar í setningunni. Þú ættir að skila þessu sem JSON orðabók með lyklunum {labels}. Gildin ættu að vera listi yfir nefndu einingarnar af þeirri gerð, nákvæmlega eins og þær koma fram í setningunni."
      labels: *entity_types
    reading: *reading
    choice:
      prefix: "Eftirfarandi eru fjölvalsspurningar (með svörum)."
      question: "{question}\nSvarmöguleikar:\n{options}"
      one_line: true
      base: "Spurningar: {text}\nSvara: {label}"
      instruction: "Spurningar: {text}\n\nSvaraðu eftirfarandi spurningum með {labels}, og engu öðru."
    summary:
      prefix: "Eftirfarandi eru skjöl með meðfylgjandi samantektum."
      base: "Skjal: {text}\nSamantekt: {label}"
      instruction: "Skjal: {text}\n\nSkrifaðu samantekt á ofangreindu skjali."
