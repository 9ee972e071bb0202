# Written by `make generate`.
group: icelandic_core_gen
task:
- hotter_and_colder_gen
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
  version: 4
