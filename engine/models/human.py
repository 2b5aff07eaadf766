from engine.models.errors import Endpoint
from engine.models.openai_compatible import OpenAICompatible
from engine.models.prices import Price, Pricing
from engine.support.model_id import HUMAN


class Human(OpenAICompatible):
    """The person as the model. Packets are built as for any other, and the run asks the person instead of sending."""

    learns_from_examples = False
    longest_result = 4_000

    def __init__(self) -> None:
        super().__init__(HUMAN, Endpoint("You", ""), Pricing("local", HUMAN, "", Price(input=0, output=0)))
        self.id = HUMAN
