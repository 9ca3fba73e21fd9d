// One tooltip for the whole page. Plotly's own would be cut off at the edge of a narrow chart.
const tip = document.getElementById("tip");

function showTip(text, { clientX, clientY }) {
  const edge = 8, gap = 14;
  tip.textContent = text;
  tip.hidden = false;
  const { clientWidth, clientHeight } = document.documentElement;
  const left = Math.min(clientX + gap, clientWidth - tip.offsetWidth - edge);
  const fitsBelow = clientY + gap + tip.offsetHeight + edge < clientHeight;
  const top = fitsBelow ? clientY + gap : clientY - gap - tip.offsetHeight;
  tip.style.left = `${Math.max(left, edge)}px`;
  tip.style.top = `${Math.max(top, edge)}px`;
}

function hideTip() {
  tip.hidden = true;
}

addEventListener("scroll", hideTip);
