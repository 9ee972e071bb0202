name: English
lower_case: {}
conjunctions: {or: or, and: and}

answer_words:
  answer_nouns: [answer, label, conclusion, sentiment]
  option_nouns: [option, choice, letter]
  chooses:
    - boxed
    - '(?:correct|best|right|closest|most (?:likely|plausible|appropriate|logical)) (?:answer|option|choice|one|ending|continuation)'
    - "i(?: would| will|['’]d|['’]ll)? (?:choose|pick|select|go with)"
    - my choice
  copulas: [is, would be, should be, must be, will be, seems to be, appears to be]
  fillers: [therefore, thus, then, clearly, probably, most likely, likely, actually, indeed, here, the, 'to (?:this|the|your) question', 'of (?:this|the) text', 'text(?:bf)?', 'math(?:bf|rm)']
  confirms: ['is (?:the )?(?:correct|right|best|most (?:likely|plausible|appropriate))', '(?:correct|right)(?! \w)', fits best]
  denies_next: [not, 'no', "isn['’]t", neither, nor, rather than, instead of, '(?:cannot|can.t) be']
  doubts: [if, whether, "do(?: not|n['’]t) think", '(?:wrong|incorrect) (?:answer|option|choice)s?']
  denies_last: ["(?:is|are|does|do)(?: not|n['’]t)", '(?:is|are) (?:also )?(?:wrong|incorrect)', '(?:wrong|incorrect)(?! \w)', if]
  joins: [or, and]
  follows_letter: [because, since, as, but, which, seems, fits, would]
  refuses:
    - 'none of (?:the(?: given| provided| listed)? (?:option|answer|choice)s|the above|these|them)'
    - 'no (?:correct|right|valid) (?:option|answer|choice)'
    - 'no (?:option|answer|choice) (?:is|fits|matches)'
    - 'not (?:among|one of|in) the(?: \w+)? (?:option|answer|choice)s'
  others: [other, remaining]
  deliberates: ["let(?:['’]s| us| me(?! know))", 'step.by.step', 'step 1']
  concludes: [therefore, thus, hence, 'so(?=,| the| it)', overall, in conclusion]
label_forms:
  positive: positive
  neutral: neutral
  negative: negative
  correct: 'yes'
  # Not as in "no errors".
  incorrect: 'no(?! \w)'

prompts:
  scandeval:
    evalscope:
      question: "{question}\n\n{options}"
      option: "{letter}) {text}"
      letters: ABCD
      answer: "ANSWER: {letter}"
      instruction: &evalscope "Answer the following multiple choice question. The entire content of your response should be of the following format: 'ANSWER: [LETTER]' (without quotes) where [LETTER] is one of A,B,C,D.\n\n{text}"
      base: *evalscope
