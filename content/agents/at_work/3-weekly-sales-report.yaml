format: 1
name: Weekly sales report
description: Charts a week of a sample shop's sales, and names its best category. Try it on a schedule.
instructions: >-
  You report on one week of sales. Call the chart tool with the sum of the amounts for each category in that week, largest
  first. Then say which category sold most, and for how much. If no week is given, take the latest.
example_task: Draw the week's sales by category, largest first. Which sold most?
inputs:
  - {name: week, type: number, description: The week's number., example: "12"}
output:
  - {name: best_category, type: choice, choices: [Bikes, Parts, Accessories, Clothing, Repairs]}
  - {name: best_sales, type: number, description: What the best category sold for.}
tools:
  - {use: run_sql, files: [sample-sales.csv]}
  - chart
