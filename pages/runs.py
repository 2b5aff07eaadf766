"""Every stored run: to search, open, chart and export."""

from functools import partial

import streamlit as st

from ui.runs import filters, listing, trends
from ui.server import workspace
from ui.sharing import dialogs as sharing
from ui.widgets.download_button import download_button


def show() -> None:
    with st.container(key="page", gap="xsmall"):
        heading = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
        heading.title("Runs")
        wanted = filters.show()
        runs, charts = st.tabs(["List", "Charts"], key="runs_tab", on_change="rerun")
        with charts if charts.open else runs:
            (trends if charts.open else listing).show(wanted)
        with heading:
            listing.compare_button()
            content, help = partial(workspace().history.as_csv, wanted), "Every run that matches, one a row."
            download_button("Export CSV", content, "runs.csv", "text/csv", help=help)
            if st.button("Import"):
                sharing.import_run()
