include: bases/inflection.yml
task: bin_inflection
source: bin_inflection
sample: noun_forms
source_args: {seed: 0}
metadata: {version: 1}
