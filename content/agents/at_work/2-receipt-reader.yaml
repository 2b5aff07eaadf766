format: 1
name: Receipt reader
description: Reads an attached receipt into fields. A photo or a scan needs a model that can see, such as Claude.
instructions: You read receipts for an expense claim. Give only what is printed on the receipt, and work nothing out.
example_task: Read this receipt.
example_attachments: [sample-receipt-cafe.pdf]
strategy: direct
output:
  - {name: merchant, description: The name of the business.}
  - {name: date, type: date, description: The date that is printed on the receipt.}
  - {name: total, type: number, description: "The amount that was paid, with tax."}
  - {name: category, type: choice, choices: [meals, travel, lodging, supplies, other], description: The kind of expense.}
