// Where there is a touch screen, a swipe over a chart scrolls the page, so nothing zooms.
const canZoom = !matchMedia("(any-pointer: coarse), (max-width: 600px)").matches;
const config = {
  responsive: true,
  displaylogo: false,
  displayModeBar: canZoom && "hover",
  modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
};

// The reverse of `tip` in wording.py.
const spelled = (text) => text.replaceAll("<br>", "\n").replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

for (const chart of document.querySelectorAll(".chart")) {
  const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
  const place = chart.querySelector(".figure");
  for (const trace of data) trace.hoverinfo = trace.hovertext ? "none" : "skip";
  if (!canZoom) Object.assign(layout, { dragmode: false, margin: { ...layout.margin, t: 12 } });
  Plotly.newPlot(place, data, { ...layout, showlegend: false }, config);

  const explain = ({ points: [point], event }) => showTip(spelled(point.hovertext), event);
  place.on("plotly_hover", explain);
  place.on("plotly_click", explain);
  place.on("plotly_unhover", hideTip);

  for (const key of chart.querySelectorAll(".legend button")) {
    key.addEventListener("click", () => {
      const visible = key.getAttribute("aria-pressed") === "false";
      key.setAttribute("aria-pressed", visible);
      Plotly.restyle(place, { visible }, [Number(key.dataset.trace)]);
    });
  }
}
