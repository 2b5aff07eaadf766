WHAT_THE_TEACHER_SEES = (
    "Your teacher sees your name, what you have spent, how far you are in the class's lessons, and which of their "
    "questions you missed. They also see any call that needs their approval. No page shows them your agents, runs or "
    "files, but whoever runs the server can get at all that it stores, so keep private things out."
)
