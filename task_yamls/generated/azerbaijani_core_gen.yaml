# Written by `make generate`.
group: azerbaijani_core_gen
task:
- mmlu_az_gen
- ner_az
aggregate_metric_list:
- metric: score_az
  weight_by_size: false
metadata:
  version: 3
