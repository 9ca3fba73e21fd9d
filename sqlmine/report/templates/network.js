// The browser wraps and places the names; the lines then follow them.
for (const network of document.querySelectorAll(".network")) {
  const [starts, ends] = [...network.querySelectorAll("ul")].map((list) => [...list.children]);
  const canvas = network.querySelector("svg");
  const links = [...canvas.children].map((path) => ({ path, names: [starts[path.dataset.start], ends[path.dataset.end]] }));

  new ResizeObserver(() => {
    const { top, width } = canvas.getBoundingClientRect();
    for (const { path, names } of links) {
      const [from, to] = names.map((name) => name.getBoundingClientRect()).map((box) => box.top + box.height / 2 - top);
      path.setAttribute("d", `M 0 ${from} C ${width / 2} ${from}, ${width / 2} ${to}, ${width} ${to}`);
    }
  }).observe(network);

  network.addEventListener("mousemove", (event) => {
    for (const { path, names } of links) path.classList.toggle("lit", names.includes(event.target));
    if (event.target.dataset.tip) showTip(event.target.dataset.tip, event);
    else hideTip();
  });
  network.addEventListener("mouseleave", hideTip);
}
