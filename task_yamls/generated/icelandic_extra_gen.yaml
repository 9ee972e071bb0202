# Written by `make generate`.
group: icelandic_extra_gen
task:
- ice_ec_gen
- ice_linguistic_gen
- icelandic_qa
- mmlu_is_gen
- hellaswag_is_gen
aggregate_metric_list:
- metric: score_is
  weight_by_size: false
metadata:
  version: 3
