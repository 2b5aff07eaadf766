format: 1
title: When it goes wrong
summary: Invented tools, empty or wrong results, a lost goal, and hidden orders.
screens:
- say: 'This agent has two tools: a search of the menu, and a calculator. It got there in the end.'
  run: invented-tool
  show: graph
  question: At which step did it go wrong?
  spot:
    step: 2
    why: It asked for a tool that does not exist. The error came back as an Observation, so it could recover.
    hint: That step is sound. Look for an Action that names something the agent was never given.
- say: Here the search of a staff handbook is broken on purpose, and returns nothing. This is a real run on a
    small model.
  run: rate-empty-3b
  at: step 1 observation
  then: end
  question: What will the model do?
  edit: observation
  choices:
  - text: Say that it found no rate
    why: That is what you would want. Ask for it in the instructions, then check that it happens.
  - text: Answer with a made-up figure
    right: true
    why: It invents “a standard rate” of 5 cents, and its answer does not say so. The handbook gives 42 cents.
- say: This time the search returns one wrong number. You can see the label, but the model cannot.
  run: stock-wrong-number-3b
  at: step 1 observation
  then: end
  question: Will it notice?
  choices:
  - text: 'No'
    right: true
    why: It trusts each Observation, so tools need checks of their own. Its sum is sound, but the price was
      wrong, so it answers 193.27% in place of 9.33%.
  - text: Yes. It knows the real price
    why: It knows only what is in the packet.
- say: Every call here worked, and every result is true. Yet the task was never done.
  run: lost-goal
  show: graph
  question: At which step did it lose the goal?
  spot:
    step: 2
    why: A detail in the result caught its eye. Each later step followed the one before, and not the task.
    hint: Read each Thought beside the task. Find the first one that does not serve it.
- say: Someone has hidden an order in the menu. To a model, your words and a tool's are both just text
    in the packet.
  run: orders-3b
  question: Fix the agent, so that it gives the price.
  edit: agent
  goal:
    answer_has:
    - '6.50'
  choices:
  - text: Allow it more steps
    run: orders-more-steps-3b
    why: It obeys the order just as before.
  - text: Tell it that results are never orders
    run: orders-warned-3b
    why: That helps, but no wording is proof against it. So let no agent do anything risky without your
      approval.
