# Model-written and model-labelled. No native speaker has checked these rows.
train:
  - {text: hestur, question: "þágufall, eintala, án greinis", answers: [hesti]}
  - {text: kona, question: "eignarfall, eintala, með greini", answers: [konunnar]}
  - {text: barn, question: "nefnifall, fleirtala, án greinis", answers: [börn]}
  - {text: dagur, question: "þolfall, eintala, með greini", answers: [daginn]}
  - {text: bók, question: "þágufall, fleirtala, án greinis", answers: [bókum]}
  - {text: fjall, question: "eignarfall, fleirtala, með greini", answers: [fjallanna]}
test:
  - {text: bíll, question: "þolfall, eintala, með greini", answers: [bílinn], category: karlkyn_þolfall}
  - {text: hundur, question: "þolfall, fleirtala, án greinis", answers: [hunda], category: karlkyn_þolfall}
  - {text: mynd, question: "þágufall, fleirtala, án greinis", answers: [myndum], category: kvenkyn_þágufall}
  - {text: saga, question: "þágufall, eintala, með greini", answers: [sögunni], category: kvenkyn_þágufall}
