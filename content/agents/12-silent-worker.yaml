format: 1
name: Silent worker
description: A baseline that uses tools but never says why.
instructions: Use the calculator for every sum.
example_task: What is 4871 times 362?
strategy: act_only
tools:
  - calculator
