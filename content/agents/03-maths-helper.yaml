format: 1
name: Maths helper
description: The smallest useful agent, with one tool. Take the calculator away and see what changes.
instructions: Use the calculator for every sum, however easy it looks.
example_task: What is 4871 times 362?
tools:
  - calculator
