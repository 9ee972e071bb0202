include: bases/sentiment.yml
task: hotter_and_colder
source: hotter_and_colder
metadata: {version: 2}
