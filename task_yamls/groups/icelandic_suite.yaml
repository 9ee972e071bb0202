# No mean mixes languages: this row shows the Icelandic one.
group: icelandic_suite
task: [icelandic_core, azerbaijani_core]
aggregate_metric_list:
  - {metric: score_is, weight_by_size: false}
metadata: {version: 4}
