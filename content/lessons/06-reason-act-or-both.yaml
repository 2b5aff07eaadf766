format: 1
title: Reason only, act only, ReAct
summary: What Thoughts add, what tools add, and when the loop does not win.
screens:
- say: Here a model may reason, but has no tools. This is called chain of thought. It is asked about the
    price of AAPL, which is Apple's shares.
  run: stock-reason-only-3b
  show: graph
  question: Where did its figures come from?
  choices:
  - text: It looked them up
    why: The timeline has no Action and no Observation.
  - text: It made them up
    right: true
    why: Reasoning cannot fetch a fact. Its Thought admits to “hypothetical values”, but its answer does not. The
      sample data gives 9.33%.
- say: This is "act only". It found the prices, but put them in the wrong way round, and then miscopied
    the result. The right answer is 9.33%. Compare its step 1 with those in earlier lessons.
  run: stock-act-only-3b
  show: graph
  question: What is missing from this run?
  choices:
  - text: The facts
    why: It still looks things up. The Observations are there.
  - text: The reason for each Action
    right: true
    why: A Thought is where it notices what it still needs. Without one, you cannot see why it chose a
      step either.
- say: ReAct has both. It has looked the prices up.
  run: stock-analyst-3b
  at: step 1 observation
  then: end
  question: Predict the next Action.
  choices:
  - text: Search again
    why: It has both prices already.
  - text: Use the calculator
    right: true
    why: Tools bring the facts, and Thoughts decide what to do with them.
  - text: Answer now
    why: It would have to do the sum in its head, and lesson 1 showed how that goes.
- say: |-
    The paper that named ReAct (Yao and others, 2022) tested one large model on two sets of questions. These are the shares that it got right.
    Checking claims (FEVER): ReAct 60.9%, act only 58.9%, chain of thought 56.3%.
    Questions that join several facts (HotpotQA): chain of thought 29.4%, ReAct 27.4%, act only 25.7%.
  question: What do these figures show?
  choices:
  - text: ReAct always wins
    why: It lost to chain of thought on HotpotQA.
  - text: Thoughts add nothing to tools
    why: ReAct beat act only both times.
  - text: It depends on the task
    right: true
    why: ReAct won one and lost one. Combining it with chain of thought did best on both. So test on your
      own tasks.
