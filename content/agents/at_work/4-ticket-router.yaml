format: 1
name: Ticket router
description: Hands each ticket to the right team, with a one-line note. Try it on a sheet, or behind a webhook.
instructions: You sort the tickets of an online shop.
example_task: I was charged twice for order 48213. Please send one payment back.
output:
  - {name: team, type: choice, choices: [Billing, Shipping, Technical, General], description: The team that the note is for.}
  - {name: order_number, type: number, description: "The order's number, if the ticket gives one."}
strategy:
  use: router
  routes:
    - name: Billing
      when: Charges, invoices and refunds
      instructions: Do not answer the ticket. Sum it up in one sentence that starts with "For Billing:".
    - name: Shipping
      when: Parcels that are late, lost or damaged, and changes of address
      instructions: Do not answer the ticket. Sum it up in one sentence that starts with "For Shipping:".
    - name: Technical
      when: Signing in, passwords and faults in the website or the app
      instructions: Do not answer the ticket. Sum it up in one sentence that starts with "For Technical:".
    - name: General
      instructions: Do not answer the ticket. Sum it up in one sentence that starts with "For General:".
