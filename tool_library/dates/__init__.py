"""Dates and times. One line of plain text in, because that is what small models write best."""

from datetime import UTC, datetime

from pydantic import Field

from engine.tool import Arguments, Example, ExampleStep, Tool, ToolKind
from tool_library.dates.queries import answer
from tool_library.dates.wording import FORMS

__all__ = ["DATES", "answer"]


class Question(Arguments):
    query: str = Field(min_length=1, description=FORMS)


DATES = ToolKind(
    id="dates",
    title="Dates and times",
    summary="Finds the time between dates, ages, weekdays, working days, and the time in other cities.",
    build=lambda *_: Tool(
        description=(
            "Works with dates and times: the time between two dates (which gives an age), "
            "a date plus or minus some days or working days, the weekday of a date, or the time in a city."
        ),
        arguments=Question,
        function=lambda call: answer(call.query, datetime.now(UTC).astimezone()),
    ),
    examples=[
        Example(
            "What date is 40 days after 2015-01-09?",
            [ExampleStep("The task gives 2015-01-09.", "dates", "2015-01-09 + 40 days", "That is 18 February 2015.")],
            "The result is 18 February 2015, so I can answer.",
            "18 February 2015.",
        ),
        Example(
            "Which weekday is 2040-03-09?",
            [ExampleStep("The task gives 2040-03-09.", "dates", "weekday of 2040-03-09", "2040-03-09 is a Friday.")],
            "The result is Friday, so I can answer.",
            "It is a Friday.",
        ),
        Example(
            "On what weekday did the Varn fair open?",
            [
                ExampleStep("I need to look up the fair.", "search_docs", "Varn fair", "It opened on 2015-06-02."),
                ExampleStep(
                    "I found 2015-06-02. I need its weekday.",
                    "dates",
                    "weekday of 2015-06-02",
                    "2015-06-02 is a Tuesday.",
                ),
            ],
            "The result is Tuesday, so I can answer.",
            "It was a Tuesday.",
        ),
        Example(
            "How old was Ida Roos when she retired?",
            [
                ExampleStep(
                    "I need to look up Ida Roos.",
                    "search_docs",
                    "Ida Roos born retired",
                    "Born 1920-03-06, she retired on 1981-05-08.",
                ),
                ExampleStep(
                    "I found 1920-03-06 and 1981-05-08. I need the time between them.",
                    "dates",
                    "1920-03-06 to 1981-05-08",
                    "That is 61 years, 2 months, 2 days (22343 days in all).",
                ),
            ],
            "The result is 61 years, so I can answer.",
            "She was 61.",
        ),
        Example(
            "How old are the two builders of the mill today?",
            [
                ExampleStep(
                    "I need to look up the builders.",
                    "search_docs",
                    "mill builders",
                    "It was built by Ek, born 1950-02-01, and Lund, born 1961-09-09.",
                ),
                ExampleStep(
                    "I found two people. First I need the age of Ek.",
                    "dates",
                    "1950-02-01 to today",
                    "That is 76 years, 10 months.",
                ),
                ExampleStep(
                    "The result is 76 years for Ek. Now I need the age of Lund.",
                    "dates",
                    "1961-09-09 to today",
                    "That is 65 years, 3 months.",
                ),
            ],
            "I have both ages, so I can answer.",
            "Ek is 76 and Lund is 65.",
        ),
    ],
)
