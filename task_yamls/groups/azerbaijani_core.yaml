group: azerbaijani_core
task: [mmlu_az, ner_az]
aggregate_metric_list:
  - {metric: score_az, weight_by_size: false}
metadata: {version: 3}
