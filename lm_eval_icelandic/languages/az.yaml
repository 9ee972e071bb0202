name: Azerbaijani
lower_case: {I: ı, İ: i}
conjunctions: {or: və ya, and: və}

answer_words:
  # Models often slip into Turkish spelling.
  answer_nouns: ['c[ae]va[bp](?:ım|ı|ımız)?', nəticə]
  option_nouns: ['variant(?:ı|ında|ındakı)?', 'seçim(?:i|im)?', 'bənd(?:i|ində)?', 'cavabı', 'seçene(?:k|ği)']
  chooses:
    - '(?:düzgün|doğru|düz|ən (?:uyğun|yaxın|yaxşı|məntiqli|münasib|dəqiq))(?: olan| gələn)? (?:c[ae]va[bp]|variant|seçim|seçenek)(?:[ıi]m?)?'
    - 'ən (?:doğrusu|düzgünü|uyğunu|yaxını)'
  fillers: [budur, belədir, isə, də, da, kimi, olaraq, yalnız, məhz, yenə, aşağıdakıdır, aşağıdakı kimidir, belə olacaq, olacaq, olur]
  closes: [olacaq, olar, olur, ola bilər]
  confirms: ['(?:bu,? )?(?:ən )?(?:düzgün|doğru)(?:dür|dur| (?:cavab|variant|seçim)d[ıi]r|(?! \w))', '(?:ən|daha) (?:uyğun|doğru|düzgün)\w*', 'variantın(?:a uyğun\w*|da (?:veril|göstəril)(?:mişdir|ib))', 'seç(?:irəm|irik|ərdim|məliyik|ilməlidir)']
  doubts: ['(?:səhv|yanlış) (?:cavab|variant)(?:lar)?']
  denies_last: ['(?:bu,? )?(?:(?:düzgün |doğru |uyğun )?(?:cavab )?(?:deyil\w*|ola bilməz)|(?:səhv|yanlış)(?:d[ıi]r\w*| cavabdır|(?! \w)))', yox, uyğun gəlmir]
  joins: [və ya, yaxud, ya da, və, həm də]
  follows_letter: ['variant\w*', 'bənd\w*', 'cavab\w*', 'hərf\w*', 'seç\w*', çünki, olmalıdır]
  attached: ['-?d[ıiuü]r', '[)*]* variantıdır', ' variantı(?= *[.*\n]|$)']
  others: ['digər\w*', 'qalan\w*', başqa]
  refuses:
    - '(?:cavab|variant|seçim)\w*(?: \w+){0,3} (?:yoxdur|verilməyib|verilməmişdir|(?:mövcud|verilmiş) deyil)'
    - 'cavab\w*\W+heç ?bir\w*'
    - 'heç ?bir\w*(?: \w+){0,3} (?:düzgün|doğru|uyğun)(?: cavab)? (?:deyil\w*|gəlmir)'
  deliberates: ['add?ım\w*', gəlin, düşünək, baxaq, keçirək, '(?:həll|təhlil|analiz) edək', yoxlayaq, tapaq, hesablayaq]
  concludes: [deməli, beləliklə, yəni, '(?:ona|buna) görə', 'bu (?:səbəbdən|baxımdan)', 'nəticə(?:də)?', əsasən, dolayısı ilə]
label_forms:
  positive: müsbət(?:dir)?
  neutral: neytral(?:dır)?
  negative: mənfi(?:dir)?
  correct: bəli
  incorrect: xeyr

# No prompts are published for these benchmarks. These are model-written, and no native speaker has
# checked them.
prompts:
  scandeval:
    answer_text:
      base: "Sual: {text}\nCavab: {label}"
      instruction: "Sual: {text}\n\nYalnız cavabı yazın."
    choice:
      prefix: "Aşağıda çoxseçimli suallar və onların cavabları verilmişdir."
      question: "{question}\nVariantlar:\n{options}"
      base: "Sual: {text}\nCavab: {label}"
      instruction: "Sual: {text}\n\nYalnız düzgün variantın hərfini yazın: {labels}."
    ner:
      prefix: "Aşağıda cümlələr və onlarda keçən xüsusi adlar JSON formatında verilmişdir."
      base: "Cümlə: {text}\nXüsusi adlar: {label}"
      instruction: "Cümlə: {text}\n\nCümlədəki xüsusi adları tapın. Cavabı {keys} açarları olan JSON lüğəti şəklində verin. Hər açarın dəyəri həmin növ adların siyahısı olmalıdır; adları cümlədə olduğu kimi yazın."
      labels: {PER: şəxs, LOC: yer, ORG: təşkilat, MISC: digər}
    classification:
      prefix: "Aşağıda mətnlər və onların kateqoriyaları verilmişdir. Kateqoriya {labels} ola bilər."
      base: "Mətn: {text}\nKateqoriya: {label}"
      instruction: "Mətn: {text}\n\nMətnin kateqoriyasını müəyyən edin. Yalnız {labels} yazın."
    reading:
      prefix: "Aşağıda mətnlər, onlara aid suallar və cavablar verilmişdir."
      base: "Mətn: {text}\nSual: {question}\nƏn çoxu 3 sözlə cavab: {label}"
      instruction: "Mətn: {text}\n\nMətnə aid aşağıdakı suala ən çoxu 3 sözlə cavab verin.\n\nSual: {question}"
    summary:
      prefix: "Aşağıda mətnlər və onların xülasələri verilmişdir."
      base: "Mətn: {text}\nXülasə: {label}"
      instruction: "Mətn: {text}\n\nYuxarıdakı mətnin xülasəsini yazın."
