format: 1
name: Nobel researcher
description: Finds dates of birth in a sample document, then works out ages.
instructions: Look the dates of birth up first. Then use the dates tool once for each person.
example_task: How old are the two winners of the 2024 Nobel Prize in Physics today?
tools:
  - search_docs
  - dates
