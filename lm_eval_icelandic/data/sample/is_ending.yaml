# Model-written and model-labelled. No native speaker has checked these rows.
train:
  - {text: "Maður stendur við vaskinn með óhreinan disk. Hann", choices: ["þvær diskinn.", "syndir í land.", "slær grasið.", "málar þakið."], label: a}
  - {text: "Kona reimar á sig skautana. Hún", choices: ["bakar brauð.", "rennir sér út á svellið.", "skiptir um dekk.", "vökvar blómin."], label: b}
  - {text: "Drengur heldur á bók og sest í sófann. Hann", choices: ["rær til fiskjar.", "mokar snjó.", "byrjar að lesa.", "klífur fjallið."], label: c}
  - {text: "Stúlka setur tannkrem á burstann. Hún", choices: ["sparkar í boltann.", "prjónar peysu.", "ræsir bílinn.", "burstar tennurnar."], label: d}
  - {text: "Kokkur brýtur egg í skál. Hann", choices: ["hrærir þau saman.", "tjaldar úti.", "sagar spýtu.", "greiðir sér."], label: a}
  - {text: "Hundur sér bolta fljúga yfir garðinn. Hann", choices: ["les blaðið.", "hleypur á eftir honum.", "hellir upp á kaffi.", "hringir heim."], label: b}
test:
  - {text: "Kona stendur úti í rigningu með regnhlíf. Hún", choices: ["steikir fisk.", "spennir hana upp.", "ryksugar gólfið.", "býr um rúmið."], label: b}
  - {text: "Maður sest við píanóið. Hann", choices: ["leikur lag.", "stingur sér til sunds.", "rakar laufin.", "þvær bílinn."], label: a}
  - {text: "Barn fær pakka á afmælinu sínu. Það", choices: ["ekur til vinnu.", "smalar fé.", "leggur net.", "opnar pakkann."], label: d}
  - {text: "Hlaupari kemur þyrstur í mark. Hann", choices: ["straujar skyrtu.", "smíðar bát.", "fær sér vatn.", "saumar kjól."], label: c}
