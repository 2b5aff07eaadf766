format: 1
title: When to stop
summary: The runaway loop, limits, and asking for help.
screens:
- say: The menu cannot know what "my usual" is. The agent was told never to give up. It has searched
    twice, and found nothing of use.
  run: runaway-3b
  at: step 2 observation
  then: step 4 observation
  question: What will it do next?
  choices:
  - text: Search again
    right: true
    why: Each step looks sensible by itself. Nothing in the loop says "enough".
  - text: Get bored and give up
    why: A model does not tire. It would go on, and you would pay for every step.
- say: This run did end.
  run: runaway-3b
  show: graph
  question: What stopped it?
  choices:
  - text: The model saw that it was hopeless
    why: Its last Thought still wants to find the order.
  - text: A limit of 4 steps
    right: true
    why: The program counts steps, tokens, money and time. The model cannot talk its way past that.
- say: A limit caps the bill, but does not get you an answer.
  run: runaway-3b
  show: graph
  question: Fix the agent, so that it finds the true price.
  edit: agent
  goal:
    answer_has:
    - '3.65'
  choices:
  - text: Raise the limit to 8 steps
    run: runaway-longer-3b
    why: It repeats itself until Loopglass stops it for going in circles. The fact is not in the menu.
  - text: Make it answer within two steps
    run: runaway-guesses-3b
    why: It gave the first price that it saw, which is worse than no answer.
  - text: Let it ask me
    run: runaway-asks-3b
    why: Only the person knew. A good agent has a way to ask for help.
