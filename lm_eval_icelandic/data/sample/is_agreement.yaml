# Model-written and model-labelled. No native speaker has checked these rows.
test:
  - {text: &asked "Hvor setningin er málfræðilega rétt?", choices: ["Þarna er stór hestur.", "Þarna er stórri hestur."], label: a, category: adjective_nefnifall}
  - {text: *asked, choices: ["Þarna eru góðir bækur.", "Þarna eru góðar bækur."], label: b, category: adjective_nefnifall}
  - {text: *asked, choices: ["Ég leitaði að hundinn.", "Ég leitaði að hundinum."], label: b, category: preposition_þágufall}
  - {text: *asked, choices: ["Við fréttum af slysinu.", "Við fréttum af slysið."], label: a, category: preposition_þágufall}
