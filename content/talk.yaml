title: How an AI agent works
slides:
  - title: How an AI agent works
    text: Why a model alone is not enough, what a loop adds, and how you stay in charge.
    notes: >-
      0:00. In five minutes you will see four short runs. Each is a recording of a small, real model with real tools.
  - title: 1. A model alone
    text: |-
      It writes likely words. It cannot look anything up.
      We ask it about share prices from our sample data.
    notes: >-
      0:20. We ask about a share price. The prices are sample data, and the change in them is 9.33 percent.
      Ask the room what a colleague would do who did not know.
    run: stock-reason-only-3b
    cues:
      start: It has no way to see today's prices. Hands up if you think that it will still give a figure.
      end: Its Thought admits that it assumed the prices, but its answer does not. That is the risk of a model alone.
    mistakes:
      end: It never had the prices. In our sample data the change is 9.33%.
  - title: 2. The same model, in a loop
    text: |-
      Think. Use a tool. Read the result.
      Go round until it can answer.
    notes: "1:10. Nothing about the model changes. It gets two tools: a search of our documents, and a calculator."
    run: stock-analyst-3b
    cues:
      step 1 thought: First it works out what it is missing.
      step 1 action: It only asks. Our software runs the tool, so we decide what it can touch.
      step 1 observation: These figures come from our data, not from the model.
      step 2 action: It hands the arithmetic to a calculator, as you would.
      end: Right this time, and every figure has a source that you can check. That loop is all that an agent is.
  - title: 3. A tool fails
    text: Systems go down. What does the agent do then?
    notes: 2:40. An expenses question. We have broken the search on purpose, and the agent has not been told.
    run: tool-fails-3b
    cues:
      step 1 observation: A fixed script would stop here. Ask the room what they would do.
      step 2 thought: The failure is just one more thing to read. It is tempted to answer from memory.
      step 2 action: But it tries the search again.
      end: >-
        It recovered, and 190 is right. The figure is marked because it did the sum in its head.
        On another day it may guess, so break the tools yourself before you rely on it.
  - title: 4. A limit holds
    text: A model never gets tired, and every step costs money.
    notes: 3:40. This task cannot be done from the menu. Step through it quickly.
    run: runaway-3b
    cues:
      step 3 thought: It would go on like this all night.
      end: We allowed four steps, and it got four. The limit is in our software, where the model cannot argue with it.
  - title: Three questions for any agent
    text: |-
      What can its tools touch?
      Can we see every step?
      What makes it stop?
    notes: 4:30. Ask these of any supplier, and of your own team. Then take questions.
