"""Line and bar plots, as SVG. Each series has its own marker or hatching as well as its colour."""

import io
import warnings
from collections.abc import Mapping
from itertools import cycle
from typing import Any, NamedTuple

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_MARKERS = "os^Dv*PX"
_HATCHES = ("", "///", "...", "xxx", "\\\\\\", "---")
# Text stays text, and a name with dollar signs is not read as mathematics.
_STYLE: Any = {"svg.fonttype": "none", "text.parse_math": False, "svg.hashsalt": "lsgn_srl"}

Series = Mapping[str, Mapping[Any, float]]


class Plot(NamedTuple):
    x_label: str
    y_label: str
    series: Series
    bars: bool = False

    def with_series(self, more: Series) -> "Plot":
        return self._replace(series={**self.series, **more})

    def svg(self) -> str:
        import matplotlib  # Slow to import, and only pages need it.
        from matplotlib.figure import Figure

        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of missing glyphs, which the browser supplies.
            figure = Figure(figsize=(5.2, 3.3))
            axes = figure.add_subplot(xlabel=self.x_label, ylabel=self.y_label, axisbelow=True)
            handles = self._bars(axes) if self.bars else self._lines(axes)
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(axis="y", color="#e4e4e4")
            if not self.x_label:
                figure.autofmt_xdate(rotation=35)
            legend = axes.legend(
                handles, [""] * len(handles), loc="lower left", bbox_to_anchor=(0, 1), frameon=False
            )
            # Named afterwards, or a name that starts with an underscore would be left out.
            for text, name in zip(legend.get_texts(), self.series, strict=True):
                text.set_text(name)
            output = io.StringIO()
            blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            figure.savefig(output, format="svg", bbox_inches="tight", metadata=blank)
        return "<svg" + output.getvalue().partition("<svg")[2]

    def _lines(self, axes: Any) -> list[Any]:
        styles = zip(self.series.values(), cycle(_COLOURS), cycle(_MARKERS), strict=False)
        return [
            axes.plot(list(points), list(points.values()), color=colour, marker=marker)[0]
            for points, colour, marker in styles
        ]

    def _bars(self, axes: Any) -> list[Any]:
        width, handles = 0.8 / len(self.series), []
        styles = zip(self.series.values(), cycle(_COLOURS), cycle(_HATCHES), strict=False)
        for number, (points, colour, hatch) in enumerate(styles):
            places = [index - 0.4 + (number + 0.5) * width for index in range(len(points))]
            handles.append(
                axes.bar(places, list(points.values()), width, color=colour, hatch=hatch)
            )
            axes.set_xticks(range(len(points)), list(points))
        return handles
