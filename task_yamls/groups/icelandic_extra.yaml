group: icelandic_extra
task: [ice_ec, ice_linguistic, icelandic_qa, mmlu_is, hellaswag_is]
aggregate_metric_list:
  - {metric: score_is, weight_by_size: false}
metadata: {version: 3}
