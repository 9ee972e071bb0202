# Written by `make generate`.
group: icelandic_suite_gen
task:
- icelandic_core_gen
- azerbaijani_core_gen
aggregate_metric_list:
- metric: score_is
  weight_by_size: false
metadata:
  version: 4
