# Written by `make generate`.
group: icelandic_lite_gen
task:
- mim_gold_ner
- scala_is_gen
- nqii
- arc_is_gen
- winogrande_is_gen
- rrn
aggregate_metric_list:
- metric: score_is
  weight_by_size: false
metadata:
  version: 3
