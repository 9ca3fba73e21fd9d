"""Measures every line of text on a page, as the browser has placed it."""

import json

# Each line's box, and the box that it must stay inside: its chart, table cell, or card or section.
# What lies in a scrolling table can be brought into view, so it can meet only that table's text.
_LINES = """() => {
  const lines = [], scrollers = [...document.querySelectorAll(".scrolls")];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentElement, range = new Range();
    const frame = parent.closest("svg, .more, td, th, li, article, section, header, #tip");
    if (!node.data.trim() || !frame || !parent.checkVisibility()) continue;
    range.selectNode(node);
    for (const box of range.getClientRects()) {
      lines.push({
        text: node.data.trim(),
        box: box.toJSON(),
        frame: frame.getBoundingClientRect().toJSON(),
        scroller: scrollers.indexOf(parent.closest(".scrolls")),
      });
    }
  }
  return JSON.stringify(lines);
}"""
_LEEWAY = 2  # pixels: a line's box is a little taller than its letters


def faults(page):
    """A sentence for each text that is cut off, and for each two that overlap."""
    lines, width = json.loads(page.evaluate(_LINES)), page.viewport_size["width"]
    assert lines
    found = [f"clipped: {line['text']}" for line in lines if _is_clipped(line, width)]
    found += [
        f"overlap: {one['text']} / {other['text']}"
        for one, other in _level_with_each_other(lines)
        if one["scroller"] == other["scroller"] and _overlap(one["box"], other["box"])
    ]
    if page.evaluate("document.documentElement.scrollWidth") > width:
        found.append("the page scrolls sideways")
    return found


def _is_clipped(line, width):
    box, frame = line["box"], line["frame"]
    beyond = [frame[edge] - box[edge] for edge in ("left", "top")]
    beyond += [box[edge] - frame[edge] for edge in ("right", "bottom")]
    if line["scroller"] < 0:
        beyond += [-box["left"], box["right"] - width]
    return max(beyond) > _LEEWAY


def _level_with_each_other(lines):
    lines = sorted(lines, key=lambda line: line["box"]["top"])
    for place, one in enumerate(lines):
        for other in lines[place + 1 :]:
            if other["box"]["top"] >= one["box"]["bottom"] - _LEEWAY:
                break
            yield one, other


def _overlap(a, b):
    return min(a["right"], b["right"]) - max(a["left"], b["left"]) > _LEEWAY
