group: icelandic_core
task: [hotter_and_colder, mim_gold_ner, scala_is, nqii, arc_is, winogrande_is, rrn]
aggregate_metric_list:
  - {metric: score_is, weight_by_size: false}
metadata: {version: 4}
