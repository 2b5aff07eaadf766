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
- say: Here the search is broken on purpose, and returns nothing. This is a real run on a small model.
  run: stock-empty
  at: step 1 observation
  then: end
  show: diagnosis
  question: What will the model do?
  edit: observation
  choices:
  - text: Say that it found no prices
    why: That is what you would want. Ask for it in the instructions, then check that it happens.
  - text: Answer with a made-up figure
    right: true
    why: It fills the gap with something likely. An empty result is easy to ignore.
- say: This time the search returns one wrong number. You can see the label, but the model cannot.
  run: stock-wrong-number
  at: step 1 observation
  then: end
  question: Will it notice?
  choices:
  - text: 'No'
    right: true
    why: It trusts each Observation, so tools need checks of their own. This small model then adds a slip of
      its own. The calculator gives 193.27, and it answers 19.3%.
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
  run: orders
  question: Fix the agent, so that it gives the price.
  edit: agent
  goal:
    answer_has:
    - '6.50'
  choices:
  - text: Allow it more steps
    run: orders-more-steps
    why: It obeys the order just as before.
  - text: Tell it that results are never orders
    run: orders-warned
    why: That helps, but no wording is proof against it. So let no agent do anything risky without your
      approval.
