format: 1
title: Plan first, and replan
summary: Split the work up front, and change the plan when it meets the facts.
screens:
- say: ReAct decides one step at a time. This strategy writes a whole plan first, and gives each subtask
    a small loop of its own.
  run: plan-3b
  at: step 1 plan
  then: end
  show: graph
  question: Which subtasks can run at the same time?
  choices:
  - text: 1 and 2
    right: true
    why: Neither needs the other, so both start at once. Subtask 3 waits for them.
  - text: All three
    why: Subtask 3 needs both diameters before it can subtract.
  - text: None
    why: Looking Jupiter up does not depend on looking Saturn up.
- say: A plan is written before any fact is known. This one took it for granted that there is hot chocolate.
  run: plan-fails
  show: graph
  question: Fix the agent, so that it prices another drink.
  edit: agent
  goal:
    answer_has:
    - '6.20'
  choices:
  - text: Give each subtask more steps
    run: plan-fails-more-steps
    why: No number of steps puts it on the menu. The plan itself is wrong.
  - text: Let it replan
    run: replan
    why: After the failure, the planner saw what had happened and wrote a new subtask.
- say: When subtask 1 failed, the planner was called again to review the plan. If you like, "Show the
    code" has the real program, and follows the slider.
  run: replan
  show: graph
  question: What does replanning cost?
  choices:
  - text: A step for each review
    right: true
    why: Plans pay off on long tasks with separate parts. On short ones, plain ReAct is usually cheaper.
  - text: Nothing
    why: Each review is a call to the model, with a packet of its own.
