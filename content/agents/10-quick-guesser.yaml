format: 1
name: Quick guesser
description: A baseline with no thoughts and no tools. Compare its answer with the Maths helper's.
example_task: What is 4871 times 362?
strategy: direct
