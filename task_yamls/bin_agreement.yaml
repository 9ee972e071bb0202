include: bases/answer_text.yml
task: bin_agreement
source: bin_agreement
sample: agreement
source_args: {seed: 0}
metadata: {version: 1}
