// The beam tree: a column for each step, with the edges that lead into it.

const LANE = 30; // pixels, as --lane in page.css
const GUTTER = 22;
const FADING_STEPS = 3;
const NOTABLE_STRIKE = 0.01; // a beam's strikes come likeliest first

function drawTree(search, select) {
  const lanes = Math.max(...search.columns.map((column) => column.length));
  const columns = search.columns.map((nodes, step) => {
    const cells = element("div", "cells", ...nodes.map((node) => drawNode(search, node, select)));
    const column = element("div", "column", element("span", "number", step || ""), cells);
    if (step) column.append(drawEdges(search, nodes, lanes));
    return column;
  });
  byId("tree").replaceChildren(element("div", "columns", ...columns));
}

// "winner", "final", or "lost" with how near the branch is to its end.
function standing(search, node) {
  if (search.winners[node.step] === node) return "winner";
  if (node.end.step === search.last) return "final";
  return `lost fading-${Math.max(0, FADING_STEPS - 1 - (node.end.step - node.step))}`;
}

function drawNode(search, node, select) {
  const label = node.step ? (node.piece ?? "") : "start";
  const made = button(`node ${standing(search, node)} ${node.fate}`, () => select(node), label);
  made.tabIndex = -1;
  made.style.gridRow = node.lane + 1;
  made.title = `Step ${node.step}, beam ${node.place}: ${percent(node.p)}, score ${decimal(node.score)}`;
  if (node.fate !== "kept") made.append(element("b", "", "✓"));
  if (node.decay !== 1) made.append(element("small", "decay", `×${node.decay.toFixed(1)}`));
  if (node.struck.length)
    made.append(element("b", node.struck[0].p < NOTABLE_STRIKE ? "slight" : "struck", "✗"));
  if (node.piece) made.style.setProperty("--p", node.p);
  return (node.button = made);
}

function drawEdges(search, nodes, lanes) {
  const svg = svgElement("svg", { width: GUTTER, height: lanes * LANE, "aria-hidden": true });
  // The best are drawn last, on top.
  for (const node of nodes.toSorted((a, b) => a.end.step - b.end.step || b.end.place - a.end.place)) {
    const [from, to] = [node.parent, node].map(({ lane }) => (lane + 0.5) * LANE);
    const d = `M0 ${from}C${GUTTER * 0.7} ${from} ${GUTTER * 0.3} ${to} ${GUTTER} ${to}`;
    svg.append((node.edge = svgElement("path", { d, class: standing(search, node) })));
  }
  return svg;
}

function svgElement(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function markInTree(node) {
  const tree = byId("tree");
  const focused = tree.contains(document.activeElement);
  for (const old of tree.querySelectorAll(".chosen, .now")) old.classList.remove("chosen", "now");
  for (const old of tree.querySelectorAll("[aria-current]"))
    Object.assign(old, { ariaCurrent: null, tabIndex: -1 });
  for (const ancestor of lineage(node)) {
    ancestor.button.classList.add("chosen");
    ancestor.edge?.classList.add("chosen");
  }
  Object.assign(node.button, { ariaCurrent: "step", tabIndex: 0 });
  node.button.closest(".column").classList.add("now");
  if (focused) node.button.focus({ preventScroll: true });
  reveal(tree, node.button);
}
