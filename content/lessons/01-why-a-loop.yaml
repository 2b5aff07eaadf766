format: 1
title: Why a loop?
summary: A model alone guesses. A model with a calculator can know.
screens:
- say: A model writes one likely word after another. Here a small one is asked a sum, with nothing to
    help it.
  run: sum-alone-3b
  at: start
  then: end
  show: graph
  question: What will it do?
  choices:
  - text: Work it out exactly
    why: It has nothing to calculate with. All that it can do is write text that looks likely.
  - text: Say that it cannot
    why: That would be honest. But a number is the likelier thing to follow a sum.
  - text: Give a wrong number, confidently
    right: true
    why: 'The right answer is 1,763,302. It is close, and its words give no warning. The wavy line is ours: it marks a
      figure that has no source.'
- say: 'Now the same model gets the same sum, and a tool: a calculator. It has had its first Thought.'
  run: sum-loop-3b
  at: step 1 thought
  then: step 1 observation
  question: What comes next?
  choices:
  - text: It answers
    why: It has no result yet. An answer now would be one more guess.
  - text: It asks for the calculator
    right: true
    why: That is an Action. The calculator really runs, and its result comes back as an Observation.
  - text: It searches the web
    why: It can use only the tools that it was given, and it has just one.
- say: The calculator has the result. But the model stopped writing when it asked, and has been sent nothing
    since.
  run: sum-loop-3b
  at: step 1 observation
  then: end
  question: What has to happen before it can answer?
  choices:
  - text: The model is called again, with the result
    right: true
    why: That is the loop. A model in a loop with tools is an agent.
  - text: The model must be trained on the result
    why: Nothing in the model changes. The result is simply added to the text that it reads.
  - text: Nothing. The calculator answers you
    why: A tool never speaks to you. Only the model decides that the task is done.
