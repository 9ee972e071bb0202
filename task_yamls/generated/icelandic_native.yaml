# Written by `make generate`.
group: icelandic_native
task:
- hotter_and_colder
- ice_and_fire
- ice_ec
- ice_linguistic
- mim_gold_ner
- nqii
- rrn
- sentence_errors_is
- winogrande_is
- wmt21_en_is
- wmt21_is_en
- wmt24_en_is
aggregate_metric_list:
- metric: score_is
  weight_by_size: false
metadata:
  version: 15
