format: 1
title: Reflexion and Tree of Thoughts
summary: What the extra tokens buy, and what they do not.
screens:
- say: In Reflexion, a critic reads each answer before you do. The task asks about 5 days, and the agent
    has answered "38 euros".
  run: reflexion
  at: step 3 packet
  then: end
  show: graph
  question: What should the critic say?
  choices:
  - text: Try again, and multiply by 5
    right: true
    why: The verdict goes into the next attempt's packet. The model does not learn. It reads.
  - text: Pass. 38 is in the handbook
    why: It is, but for one day.
- say: |-
    That took seven steps, where ReAct might take three.
    We ran Reflexion on 20 hard tasks, with one small model as both agent and critic. The critic passed 17 answers. Only 3 of them were right.
  run: reflexion
  show: graph
  question: When is a critic worth its tokens?
  choices:
  - text: Always
    why: The critic in our test passed 14 wrong answers, and the runs used 65% more tokens than ReAct.
  - text: When it can tell right from wrong
    right: true
    why: It needs clear criteria, a test, or a stronger model than the one that it judges.
- say: Tree of Thoughts proposes several moves, scores them, and goes on with only the best. Here a real
    small model has to make 24 from four numbers.
  run: game-of-24-3b
  show: graph
  question: What are the faded boxes?
  choices:
  - text: Tools that failed
    why: This run has no tools. Each box is an idea.
  - text: Ideas that were paid for, then dropped
    right: true
    why: In the paper on it, this took GPT-4 from 4% to 74% on the puzzle. It suits tasks where one early
      mistake is fatal. This small model scores poorly, and gave even 4 * 6 = 24 a 0. Only the last level is checked exactly.
  - text: Steps that are still to come
    why: The run has ended. It will not go back to them.
