format: 1
title: Thought, Action, Observation
summary: 'An agent works as a cook does with a new recipe: see, think, do, check.'
screens:
- say: A cook with a new recipe sees what is wanted, thinks, does one thing, and checks the result. An
    agent goes round in the same way.
  run: cook-3b
  at: start
  then: step 1 observation
  question: It has never made pancakes. What should it do first?
  choices:
  - text: Use the calculator
    why: It has no numbers to put in yet.
  - text: Read the recipe
    right: true
    why: It thinks about what it lacks, then fetches it.
  - text: Answer "500 g"
    why: That would be a guess, with the recipe within reach.
- say: One step has three parts. The model writes two of them.
  run: cook-3b
  at: step 1 observation
  question: Which part does it not write?
  choices:
  - text: The Thought
    why: The Thought is the model's note of what it needs.
  - text: The Action
    why: The model writes the Action, as a cook reaches for the book.
  - text: The Observation
    right: true
    why: It comes from the tool. It is the one part that brings news from outside.
- say: The recipe serves 4, and the task says 10.
  run: cook-3b
  at: step 1 observation
  then: end
  question: Predict the next Action.
  choices:
  - text: 'Calculator: 250 / 4 * 10'
    right: true
    why: The Observation gave it the numbers, so now it can do the sum.
  - text: 'Calculator: 250 * 10'
    why: 250 g is for 4 people, not for one.
  - text: 'Recipe book: waffles'
    why: That would not bring it closer to the goal.
- say: Each step depends on the Observation before it. So change the Observation, and watch the rest change.
  run: cook-3b
  at: step 1 observation
  show: graph
  question: What if the book had said…
  edit: observation
  choices:
  - text: …that it serves 5
    run: cook-for-five-3b
    why: The next Thought, the sum and the answer all changed. Nobody wrote a rule for that.
  - text: …that the page is torn out
    run: cook-torn-page-3b
    why: It turned to the waffles, and scaled their flour up instead. It decides one step at a time, and not
      always well.
- say: 'The loop is a few lines of ordinary code. You need not read it all: "while True" means "go round",
    and "return" means "stop". Drag the slider under the run, and the lit line moves with it.'
  run: cook-3b
  show: code
  question: When does the loop stop?
  choices:
  - text: After three steps
    why: 'Look for a 3 in the function: there is none. It goes round as often as it needs to.'
  - text: When the model asks for no tool
    right: true
    why: A reply with no Action is the answer. This loop of reasoning and acting is called ReAct.
  - text: When the answer is true
    why: The loop cannot tell what is true. It sees only whether a tool was asked for.
