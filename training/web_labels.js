// Lists what the page shows: [layer, kind, box, visible area]. Marks are data-text, data-mark and data-frame.
() => {
  const edges = r => [r.left, r.top, r.right, r.bottom];
  const lid = document.querySelector("[data-lid]");
  const viewOf = (element, box) => {
    let view = [0, 0, innerWidth, innerHeight];
    for (let above = element; above && above !== document.body; above = above.parentElement) {
      if (getComputedStyle(above).overflow !== "visible") {
        const r = above.getBoundingClientRect(), left = r.left + above.clientLeft, top = r.top + above.clientTop;
        const inner = above === element && above.matches("input,select,textarea") ? edges(r)
          : [left, top, left + above.clientWidth, top + above.clientHeight];
        view = view.map((edge, n) => (n < 2 ? Math.max : Math.min)(edge, inner[n]));
      }
    }
    if (lid && !lid.contains(element)) {
      const [left, top, right, bottom] = edges(lid.getBoundingClientRect()), middle = (box[1] + box[3]) / 2;
      if (box[0] < right && box[2] > left && box[1] < bottom && box[3] > top) {
        if (middle < top) view[3] = Math.min(view[3], top);
        else if (middle > bottom) view[1] = Math.max(view[1], bottom);
        else if (box[0] < left) view[2] = Math.min(view[2], left);
        else view[0] = Math.max(view[0], right);
      }
    }
    return view;
  };
  const found = [];
  const add = (layer, kind, element, box) => found.push([layer, kind, box, viewOf(element, box)]);

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentElement;
    if (!node.data.trim() || parent.closest("select,textarea")) continue;
    const kind = parent.closest("[data-text]")?.dataset.text ?? "text";
    const size = parseFloat(getComputedStyle(parent).fontSize);
    range.selectNodeContents(node);
    for (const rect of range.getClientRects()) {
      const box = edges(rect), last = found.at(-1), spare = Math.max(0, rect.height - 1.25 * size) / 2;
      box[1] += spare, box[3] -= spare;
      const goesOn = last && last[1] === kind && kind === "text" && Math.abs(last[2][2] - box[0]) < 1;
      if (goesOn && Math.abs(last[2][3] - box[3]) < size / 2) last[2][2] = box[2];
      else add("text", kind, parent, box);
    }
  }
  for (const element of document.querySelectorAll("[data-mark]")) {
    add("mark", element.dataset.mark, element, edges(element.getBoundingClientRect()));
  }
  for (const element of document.querySelectorAll("[data-frame]")) {
    const r = element.getBoundingClientRect(), style = getComputedStyle(element), px = name => parseFloat(style[name]);
    add("frame", element.dataset.frame, element, edges(r));
    if (element.matches("input:not([type=range]),select,textarea") && (element.value || element.placeholder)) {
      const kind = element.type === "password" ? "dots" : element.value ? "text" : "hint", size = px("fontSize");
      const left = r.left + px("borderLeftWidth") + Math.max(1, px("paddingLeft") - 1);
      const arrow = element.matches("select") ? 20 : 0;
      const right = r.right - px("borderRightWidth") - Math.max(arrow, px("paddingRight"), 1);
      const middle = element.matches("textarea") ? r.top + px("paddingTop") + 0.75 * size + 1 : (r.top + r.bottom) / 2;
      const half = Math.min(0.68 * size, r.height / 2 - px("borderTopWidth") - 1);
      add("text", kind, element, [left, middle - half, right, middle + half]);
    }
  }
  for (const element of document.querySelectorAll(".scrolls")) {
    const r = element.getBoundingClientRect(), left = r.left + element.clientLeft, top = r.top + element.clientTop;
    const [right, bottom] = [left + element.clientWidth, top + element.clientHeight], holder = element.parentElement;
    if (r.right - right > 5) add("frame", "scrollbar", holder, [right, top, r.right, bottom]);
    if (r.bottom - bottom > 5) add("frame", "scrollbar", holder, [left, bottom, right, r.bottom]);
  }
  return found;
}
