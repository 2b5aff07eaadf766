format: 1
name: Weekly sales report
description: Charts a week of a sample shop's sales, and names its best category. Try it on a schedule.
instructions: >-
  You report on one week of sales. Draw a chart of the sum of the amounts for each category in that week. Then say which
  category sold most, and for how much. If no week is given, take the latest.
example_task: Chart this week's sales by category.
inputs:
  - {name: week, type: number, description: The week's number., example: "12"}
output:
  - {name: best_category, type: choice, choices: [Bikes, Parts, Accessories, Clothing, Repairs]}
  - {name: best_sales, type: number, description: What the best category sold for.}
tools:
  - {use: run_sql, files: [sample-sales.csv]}
  - chart
