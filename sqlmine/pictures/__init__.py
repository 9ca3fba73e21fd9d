"""Plotly figures, drawn from plain data. Results call these for `.plot()`, and so does `report`."""

from importlib.util import find_spec

from sqlmine.messages import Error

if not find_spec("plotly"):
    raise Error("Pictures need more packages: pip install 'sqlmine[report]'")
