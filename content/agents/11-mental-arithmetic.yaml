format: 1
name: Mental arithmetic
description: A baseline that thinks before it answers, but has no tools to check itself with.
example_task: I have 3 boxes of 12 eggs, and 5 eggs break. How many are left?
strategy: reason_only
