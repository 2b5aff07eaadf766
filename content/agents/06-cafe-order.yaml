format: 1
name: Cafe order
description: Plans an order, and looks at the plan again as the prices come in.
instructions: Look prices up in the documents, and use the calculator for every sum.
example_task: How much more does a slice of carrot cake cost than an espresso?
strategy: replan
tools:
  - calculator
  - {use: search_docs, files: [sample-cafe-menu.md]}
