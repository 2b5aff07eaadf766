format: 1
title: Tools are descriptions
summary: A model chooses a tool by its words alone. Reword it, and the choice changes.
screens:
- say: This agent has two tools. Red "gives the price of a meal". Blue "gives the time at which a meal
    starts". The model cannot look inside either.
  run: drawers-clear-3b
  at: start
  then: end
  question: Which will it choose?
  choices:
  - text: Red
    why: Its description is about prices, and the task is about time.
  - text: Blue
    right: true
    why: Its description matches the task. The model has nothing else to go by.
- say: Now the two descriptions are swapped. The tools and the model are the same. Open Tools to read
    them. It asks the wrong one three times, and then gives up.
  run: drawers-swapped-3b
  show: packet
  question: Fix the agent, so that it finds the time.
  edit: agent
  goal:
    answer_has:
    - 07:30
  choices:
  - text: Rename the tools green and yellow
    run: drawers-renamed-3b
    why: It still follows the wrong description, and this time it makes a time up.
  - text: Make each description true
    run: drawers-clear-3b
    why: Changing two sentences mended the agent. No code was touched.
- say: 'How does a model ask for a tool? In the classic format, it writes a line such as "Action: calculator[2
    + 2]", and the program looks for it. Open History to see the line.'
  run: sum-as-text-3b
  show: packet
  question: What can go wrong with that?
  choices:
  - text: The model strays from the format
    right: true
    why: A missing bracket loses the request. A model may also write on, and make the Observation up.
  - text: The calculator cannot read text
    why: The program takes the sum out of the line, and hands it over.
- say: 'Many models can make a native call: they fill in a form for the request, apart from their words.
    Open Tools, and look for "description" among the brackets.'
  run: sum-as-native-3b
  show: packet
  question: What stays the same?
  choices:
  - text: The model runs the tool itself
    why: It never does. It asks, and the program runs the tool.
  - text: It still chooses by the description
    right: true
    why: A form is harder to get wrong. The loop is the same.
