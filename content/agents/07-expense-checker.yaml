format: 1
name: Expense checker
description: A critic checks each answer against your criteria, and the agent tries again with its lessons.
instructions: Look the rule up in the handbook, and use the calculator for every sum.
example_task: What is the meal allowance for 5 days?
strategy:
  use: reflexion
  criteria: The answer gives the total in euros, and it agrees with the tool results.
tools:
  - calculator
  - {use: search_docs, files: [sample-handbook.md]}
