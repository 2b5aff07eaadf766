format: 1
title: Is it any good?
summary: One lucky answer against a test set, and a last run for you to diagnose.
screens:
- say: This agent is meant to do sums. It has no tools. Its builder tried it once, and 400 is right.
  run: lucky-1
  show: graph
  question: What does that one answer show?
  choices:
  - text: It can multiply
    why: It may only have met this sum before. One answer cannot tell skill from luck.
  - text: Very little
    right: true
    why: People try what is easy to check, and that is what a model finds easy too.
- say: A test set is a list of tasks, each with the answer that you expect. Here the same agent gets four.
  scored:
  - {run: lucky-1, answer_has: ['400']}
  - {run: lucky-2, answer_has: ['24768']}
  - {run: lucky-3, answer_has: ['4632518']}
  - {run: lucky-4, answer_has: ['796136']}
  question: Why would the three mistakes be easy to miss?
  choices:
  - text: They look about right
    right: true
    why: Each is within one percent, and is said as surely as the right one. Only an expected answer catches them.
  - text: The agent gave a warning
    why: It gave none. A wrong answer reads just like a right one.
- say: Now one thing is changed. The same model is told to use a calculator, and the same four tasks are run again.
  scored:
  - {run: checked-1, answer_has: ['400']}
  - {run: checked-2, answer_has: ['24768']}
  - {run: checked-3, answer_has: ['4632518']}
  - {run: checked-4, answer_has: ['796136']}
  question: What can its builder now claim?
  choices:
  - text: It is always right
    why: An agent that fails one task in three would still pass four in a row about one time in five.
  - text: The change helped on sums like these
    right: true
    why: For more than that, you need more cases, of every kind that people will really ask. The Studio's Test tab runs them.
  - text: The model has learnt to multiply
    why: The model is just as it was. The calculator does the sums.
- say: |-
    Last, a real run that you have not seen. Nothing in it was broken on purpose.
    The shop's table has one row for each kind of goods on each day, with a date, a week, a category and an amount. The best day took 3,000.
  run: unseen
  show: graph
  question: Where did it go wrong?
  choices:
  - text: The tool gave a wrong result
    why: The tool did just what it was asked. 1129 is the largest single amount in that week.
  - text: The model misread the Observation
    why: The Observation says 1129, and so does the answer.
  - text: The Action asked the wrong question
    right: true
    why: It asked for the largest row, and never added each day's rows up. Its first Thought had already dropped the word "day".
  - text: The model made the figure up
    why: The figure has a source, which is why nothing marks it. A source does not make it the right figure.
