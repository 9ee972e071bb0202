# Written by `make generate`.
group: icelandic_native_gen
task:
- hotter_and_colder_gen
- ice_and_fire_gen
- ice_ec_gen
- ice_linguistic_gen
- mim_gold_ner
- nqii
- rrn
- sentence_errors_is_gen
- winogrande_is_gen
- wmt21_en_is
- wmt21_is_en
- wmt24_en_is
aggregate_metric_list:
- metric: score_is
  weight_by_size: false
metadata:
  version: 15
