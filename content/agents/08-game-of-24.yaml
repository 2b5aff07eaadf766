format: 1
name: Game of 24
description: Searches a tree of moves for a way to make 24 from four numbers. An exact checker judges the result.
instructions: You are playing the Game of 24. Good moves leave numbers that can still make 24, such as 4 and 6.
example_task: Make 24 from 1 2 3 4.
strategy: {use: tree_of_thoughts, puzzle: game24, breadth: 3, beam: 2}
