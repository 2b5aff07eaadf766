format: 1
title: You are the model
summary: Get only what a model gets, and solve a task with real tools.
screens:
- say: |-
    Now you take the model's place. At each step you get the packet and nothing else. Write a Thought, choose an Action, and read what comes back.
    Search for the price (the "query"), give the calculator a sum (the "expression"), then give the answer.
  run: cappuccinos-3b
  at: start
  play: true
  goal:
    answer_has:
    - '25.55'
    uses:
    - search_docs
    - calculator
- say: Here is one way to do it. You never touched the menu or the calculator. You only wrote what you
    wanted.
  run: cappuccinos-3b
  show: graph
  question: So who used the calculator?
  choices:
  - text: The model
    why: A model can only write text. It wrote a request.
  - text: The program round the model
    right: true
    why: It reads the request, runs the tool, and adds the result to the packet. So it can also refuse.
  - text: Nobody. The model made the result up
    why: The calculator really ran. A model that writes its own Observation is a fault, and that part
      is dropped.
