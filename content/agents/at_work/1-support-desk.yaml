format: 1
name: Support desk
description: Answers a customer of a sample bicycle shop from its help centre, and says when a person must step in.
instructions: >-
  You answer the customers of Spoke & Bell, a bicycle shop. Answer from the help centre alone, in one or two friendly
  sentences. If it does not cover the question, say that a colleague will reply.
example_task: I bought a helmet three weeks ago and never wore it. Can I still return it?
inputs:
  - {name: customer, description: The customer's name., example: Mara}
output:
  - name: topic
    type: choice
    choices: [returns, delivery, repairs, payment, other]
    description: What the customer's question is about.
  - name: answered
    type: yes_no
    description: True if the answer tells the customer what they asked, and false if it could not.
tools:
  - {use: search_docs, files: [sample-help-centre.md]}
