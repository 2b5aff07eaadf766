format: 1
name: Stock analyst
description: Looks two sample share prices up, then works out the change.
instructions: Look figures up, and use the calculator. A percent change is (new - old) / old * 100.
example_task: By what percent did AAPL change over the last month?
tools:
  - calculator
  - search_docs
