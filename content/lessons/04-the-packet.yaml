format: 1
title: The packet
summary: The model remembers nothing, so cost grows faster than steps.
screens:
- say: 'Each bar is the packet for one step: all that the model is sent. Open its parts below the bars
    to read them.'
  run: long-order-3b
  at: step 2 observation
  then: end
  show: packet
  question: What will be sent for step 3?
  choices:
  - text: Only the latest result
    why: Then it would not know what the task was. It remembers nothing between steps.
  - text: Everything again, and the new result
    right: true
    why: The instructions, tools, task and history go every time. The packet is its only memory.
  - text: Nothing. It is still thinking
    why: Each step is a new call, and starts from nothing.
- say: This is a real run on a small, free model. With a hosted one you pay by the token, for every packet.
  run: sum-loop-3b
  show: packet
  question: Which part is the largest here?
  choices:
  - text: The task
    why: The task is one line. Look at the colours in the bar, and the sizes below it.
  - text: The last result
    why: It is about as short as the task. Look at the sizes under the bars.
  - text: The tools
    right: true
    why: Their descriptions, and how to ask for them, are sent at every step, whether they are used or not.
- say: Every step sends all the earlier ones again. Note the total for 10 steps, then move the Steps slider
    to 20.
  show: costs
  question: With twice the steps, the tokens sent are…
  choices:
  - text: the same
    why: Each step sends a packet, so more steps send more.
  - text: twice as many
    why: They would be if every packet were the same size. But the later ones are larger.
  - text: over three times as many
    right: true
    why: 14,000 becomes 48,000. This is why long runs are dear, and why limits matter.
