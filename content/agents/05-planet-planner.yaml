format: 1
name: Planet planner
description: Splits the question up, shows you the plan, then looks both planets up at the same time.
instructions: Look facts up in the documents, and use the calculator for every sum.
example_task: How much larger is the diameter of Jupiter than that of Saturn?
strategy: {use: plan_execute, review: true}
tools:
  - calculator
  - {use: search_docs, files: [sample-planets.md]}
