Action: The model asking for a tool to be used, and saying what to give it.
Agent: A model in a loop with tools. It keeps going until it can answer or meets a limit.
Chain of thought: Having a model write its reasoning out before it answers, with no tools.
Critic: A model call whose only job is to judge an answer.
Escalation: Starting on a cheap model, and moving to a stronger one when it struggles.
First look: Loopglass looking in the files for a small model, before the model's first step.
Guidance: Help that Loopglass gives a small model, such as looking in the documents first or stopping a repeated call.
Limit: The most steps, tokens, money or time that one run may use.
Model: A program that reads text and writes what is likely to come next. It can do nothing else.
Native call: A request for a tool in a separate field of the reply, which the model was trained to fill in.
Observation: What a tool gave back. It is added to what the model reads next.
Packet: Everything that is sent to the model for one step.
Pinned fact: Something that is put at the front of every packet, word for word.
ReAct: Reasoning and acting in turns. A Thought, an Action and an Observation, round and round.
Reflexion: Trying, getting a critic's verdict, and trying again with its lessons.
Step: One call to a model.
Strategy: The shape of the loop. It decides who is asked what, and in which order.
Sub-agent: Another agent that is used as a tool. Its caller sees only its answer.
Subtask: One part of a plan, done by a small loop of its own.
Summary: A short account that takes the place of older steps in the packet.
Thought: The model's note of what it needs next, and why.
Token: A piece of a word. Models read, write and charge by the token.
Tool: A piece of ordinary software that the model can ask for, such as a calculator.
Tree of Thoughts: Growing several ideas side by side, and going on with only the best.
