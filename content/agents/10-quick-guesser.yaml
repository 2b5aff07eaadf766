format: 1
name: Quick guesser
description: A baseline with no thoughts and no tools. It can recall a fact. Then ask it for 4871 times 362.
example_task: What is the capital of Australia?
strategy: direct
