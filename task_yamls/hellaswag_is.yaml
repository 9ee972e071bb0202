include: bases/choice.yml
task: hellaswag_is
source: hellaswag_is
sample: ending
metadata: {version: 1}
