const figures = JSON.parse(document.getElementById("figures").textContent);
const config = { responsive: true, displaylogo: false, modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]] };
document.querySelectorAll(".figure").forEach((place, index) => {
  Plotly.newPlot(place, figures[index].data, figures[index].layout, config);
});

for (const table of document.querySelectorAll("table")) {
  const section = table.closest("section");
  const search = section.querySelector("input");
  const rows = [...table.tBodies[0].rows];
  const headings = [...table.tHead.rows[0].cells];
  const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join("\n").toLowerCase());

  search.addEventListener("input", () => {
    const words = search.value.toLowerCase().split(/\s+/);
    rows.forEach((row, index) => { row.hidden = !words.every((word) => texts[index].includes(word)); });
    section.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  });

  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const isNumber = rows.some((row) => "value" in row.cells[column].dataset);
    const descends = heading.ariaSort ? heading.ariaSort === "ascending" : isNumber;
    const number = (cell) => Number(cell.dataset.value ?? -Infinity);
    const compare = (a, b) => isNumber ? number(a) - number(b) || 0 : a.textContent.localeCompare(b.textContent);
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = descends ? "descending" : "ascending";
    const sorted = [...rows].sort((a, b) => (descends ? -1 : 1) * compare(a.cells[column], b.cells[column]));
    table.tBodies[0].replaceChildren(...sorted);
  }));
}
