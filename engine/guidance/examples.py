"""The two replies that no tool's example shows: an answer that needs no call, and an answer that is not there."""

from engine.tool import Example

WITH_DOCUMENTS = [
    Example(
        "What is a berth for a canoe?",
        [],
        "Say that the files do not say.",
        "The files do not say what a berth for a canoe costs.",
        given="Documents: A berth for a yacht is 85 a week. Fees are due on 1 May.",
        asked="the price for a canoe",
        known="85 is for a yacht. Nothing is said of canoes.",
        is_found=False,
    ),
    Example("When do we pay?", [], "Answer.", "On 1 May.", asked="the day for paying", known="Fees are due on 1 May."),
]
