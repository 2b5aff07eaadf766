format: 1
name: Mental arithmetic
description: A baseline that thinks before it answers, but has no tools to check itself with.
example_task: What is 4871 times 362?
strategy: reason_only
