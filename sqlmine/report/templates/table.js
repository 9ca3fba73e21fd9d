// Searches and sorts all the rows, and shows the first few. For the columns' form, see table.py.
const ROWS_AT_A_TIME = 100, LONG_NAME = 20, MISSING = -1;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const folded = (text) => text.normalize().toLowerCase().replace(/\s+/g, " ");

// Words, and phrases in quotes of any kind. An apostrophe within a word is part of it.
function termsOf(search) {
  const terms = folded(search).matchAll(/["“”]([^"“”]*)["“”]?|['‘](.*?)(?:['’](?!\S)|$)|(\S+)/g);
  return [...terms].map(([, double, single, word]) => (double ?? single ?? word).trim()).filter(Boolean);
}

function cellOf(column, row) {
  const text = column.texts[column.rows[row]] ?? "–";
  const cell = element("td", { className: column.isNumber ? "number" : "" }, text);
  cell.classList.toggle("long", text.length > LONG_NAME);
  if (column.title === "confidence") {
    cell.classList.add("share");
    cell.style.setProperty("--share", text);
  }
  return cell;
}

function menuOf(column) {
  const options = column.choices.map((index) => new Option(column.texts[index], index));
  const menu = element("select", { ariaLabel: column.title }, new Option(`Every ${column.title}`, ""));
  for (const option of options) menu.append(option);
  return menu;
}

for (const table of document.querySelectorAll(".table")) {
  const part = (selector) => table.querySelector(selector);
  const columns = JSON.parse(part("script").textContent);
  const names = columns.filter((column) => !column.isNumber);
  const order = columns[0].rows.map((_, row) => row);
  let matches = order;

  function showMore() {
    const shown = part("tbody").rows.length;
    const rows = matches.slice(shown, shown + ROWS_AT_A_TIME);
    part("tbody").append(...rows.map((row) => element("tr", {}, ...columns.map((column) => cellOf(column, row)))));
    part(".more").hidden = shown + rows.length === matches.length;
  }

  function refresh() {
    matches = order;
    for (const { menu, rows } of names) {
      if (menu?.value) matches = matches.filter((row) => rows[row] === Number(menu.value));
    }
    for (const term of termsOf(part("input").value)) {
      const hits = names.map((column) => column.folded.map((text) => text.includes(term)));
      matches = matches.filter((row) => names.some((column, index) => hits[index][column.rows[row]]));
    }
    const [matching, all] = [matches, order].map((rows) => rows.length.toLocaleString("en"));
    const scope = part(".warning") ? " on this page; more may match" : "";
    part("output").value = `${matching} of ${all} ${table.dataset.noun}${scope}`;
    part("tbody").replaceChildren();
    showMore();
    part(".scrolls").scrollTop = 0;
  }

  function sortBy({ rows, isNumber, title }, heading) {
    const before = heading.getAttribute("aria-sort");
    const isHighestBest = isNumber && !["rank", "p value"].includes(title);
    const descends = before ? before === "ascending" : isHighestBest;
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
    const sign = descends ? -1 : 1;
    order.sort((a, b) => (rows[a] === MISSING) - (rows[b] === MISSING) || sign * (rows[a] - rows[b]) || a - b);
    refresh();
  }

  for (const column of columns) {
    const heading = element("th", { className: column.isNumber ? "number" : "" }, element("button", {}, column.title));
    heading.addEventListener("click", () => sortBy(column, heading));
    part("thead tr").append(heading);
  }
  for (const column of names) {
    column.folded = column.texts.map(folded);
    if (column.choices.length) part("input").before((column.menu = menuOf(column)));
  }
  part(".controls").addEventListener("input", refresh);
  part(".more").addEventListener("click", showMore);
  refresh();
}

// A touch screen shows no scroll bar, so a table that is wider than its place says so.
for (const scroller of document.querySelectorAll(".scrolls")) {
  const hint = element("p", { className: "caption sideways" }, "Scroll sideways for more columns →");
  scroller.before(hint);
  const observer = new ResizeObserver(() => { hint.hidden = scroller.scrollWidth <= scroller.clientWidth; });
  for (const box of [scroller, scroller.firstElementChild]) observer.observe(box);
}
