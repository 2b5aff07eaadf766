format: 1
name: Newsroom
description: Four agents in a row research, write, audit and publish. The auditor may send the draft back once.
example_task: Who was Marie Curie?
strategy:
  use: pipeline
  stages:
    - {agent: Researcher, name: Research}
    - {agent: Writer, name: Write}
    - {agent: Auditor, name: Audit, send_back_to: 2}
    - {agent: Publisher, name: Publish}
agents:
  - name: Researcher
    instructions: Look the subject up in the documents, and report the facts that you find.
    tools: [search_docs]
  - name: Writer
    instructions: Write two sentences that answer the question. Use only the facts from the research.
    strategy: direct
  - name: Auditor
    instructions: Say in one sentence whether the draft agrees with the research. If it does not, name the mistake.
    strategy: direct
  - name: Publisher
    instructions: Give the draft a short headline in bold, then repeat the draft word for word.
    strategy: direct
