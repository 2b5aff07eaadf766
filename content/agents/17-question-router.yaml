format: 1
name: Question router
description: Reads each question, and hands it to the specialist that suits it.
example_task: What do 12 boxes at 37 euros each cost?
strategy:
  use: router
  routes:
    - {agent: Staff guide, when: Rules at work such as holidays and expenses}
    - {agent: Bookkeeper, when: Sums and prices to work out}
    - {name: Other, instructions: Answer briefly.}
agents:
  - name: Staff guide
    instructions: Answer from the staff guide.
    tools:
      - {use: search_docs, files: [sample-staff-guide.md]}
  - name: Bookkeeper
    instructions: Use the calculator for every sum.
    tools: [calculator]
