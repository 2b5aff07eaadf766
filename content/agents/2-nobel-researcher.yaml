format: 1
name: Nobel researcher
description: Finds dates of birth in a sample document, then works out ages.
instructions: Look facts up in the documents. Use the dates tool to work out ages.
example_task: How old are the two winners of the 2024 Nobel Prize in Physics today?
tools:
  - search_docs
  - dates
