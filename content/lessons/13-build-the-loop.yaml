format: 1
title: Build the loop
summary: Put an agent's five pieces in order, and see what breaks without each.
screens:
- say: |-
    An agent's loop has five pieces. Put them in an order that works, then run it. After the last piece, it goes round to the first.
    Try leaving one out, too. Your loop gets two tasks, and the second has no answer.
  run: sum-loop-3b
  build: runaway-3b
- say: 'Here is the real loop, as Loopglass runs it. Drag the slider under the run, and find your pieces: "ask" checks
    the limit, sends the packet and reads the reply, "act" runs the tools, and "observe" adds the result.'
  run: sum-loop-3b
  show: code
  question: Which of the five pieces is the model's own work?
  choices:
  - text: Running the tool
    why: The model only asks. The program runs the tool, and can refuse.
  - text: Checking the limit
    why: A model would go on for ever. The program counts the steps.
  - text: None of them
    right: true
    why: All five are ordinary code. The model only writes a reply to each packet that it is sent.
