format: 1
title: Choosing a strategy and a model
summary: Weigh cost against need, then build an agent of your own.
screens:
- say: Start with the simplest strategy that can work. Staff want to ask one-line questions about a handbook.
  question: Which would you try first?
  choices:
  - text: Reason only
    why: It has no tools, so it cannot read the handbook.
  - text: ReAct
    right: true
    why: One search and an answer. Add a plan or a critic only when you see it fail.
  - text: Tree of Thoughts
    why: That is many steps for a task with nothing to explore.
- say: The choice of model moves the cost even more. With escalation, every task starts on a cheap model,
    and only the hard ones move to a strong one. Try the last slider.
  show: costs
  question: When does escalation stop saving money?
  choices:
  - text: It never does
    why: Move the slider to 100%. Each task then pays for both models.
  - text: When nearly every task moves
    right: true
    why: Then you pay for the cheap try and the strong one. Measure that share on your own tasks.
- say: In step 1, a written example plays a weak model, and answers "I am not sure. It may be about 1.7
    million." That answer was held back, and a real model took over.
  run: escalation-3b
  show: graph
  question: What set the move off?
  choices:
  - text: The reply showed doubt
    right: true
    why: Doubt, repeated calls and failures are signs that a program can see.
  - text: The answer was wrong
    why: The program cannot know that. A confident wrong answer would have gone through.
- say: Your turn. This agent has no tools and no instructions. Change it until it passes all three tasks.
    The documents hold a cafe's menu and a staff handbook.
  show: graph
  challenge:
  - task: What is 4871 times 362?
    answer_has:
    - '1763302'
    uses:
    - calculator
  - task: How many days of annual leave do staff get?
    answer_has:
    - '27'
    uses:
    - search_docs
  - task: What does a cappuccino cost?
    answer_has:
    - '3.65'
    uses:
    - search_docs
