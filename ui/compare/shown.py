"""Which runs one tab compares, and the address that leads back to them."""

from collections.abc import Sequence

import streamlit as st

from engine.analysis.comparison import LETTERS
from engine.errors import UserError
from engine.records import RunSummary
from ui.server import workspace
from ui.widgets import messages

_KEY = "compared"


def set_runs(run_ids: Sequence[str]) -> None:
    st.session_state[_KEY] = list(dict.fromkeys(filter(None, run_ids)))[: len(LETTERS)]


def runs() -> list[RunSummary]:
    if _KEY not in st.session_state:
        set_runs(st.query_params.get("runs", "").split(","))
    found = []
    for run_id in st.session_state[_KEY]:
        try:
            found.append(workspace().runs.summary(run_id))
        except UserError as error:
            st.error(messages.as_typed(str(error)))
    set_runs([run.id for run in found])
    address = {"runs": ",".join(run.id for run in found)} if found else {}
    if st.query_params.to_dict() != address:
        st.query_params.from_dict(address)
    return found
