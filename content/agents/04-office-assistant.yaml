format: 1
name: Office assistant
description: Answers questions from a sample staff handbook, with all three tools to choose from.
instructions: Answer from the staff handbook. Look the rule up first, then work out any sum or date with a tool.
example_task: I drove 240 kilometres in my own car for work. How much will I be repaid?
tools:
  - calculator
  - {use: search_docs, files: [sample-handbook.md]}
  - dates
