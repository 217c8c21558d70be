// Which document, passage and node are shown, and the controls that change them.

const shown = { record: null, passage: null, search: null, node: null };

// Each document's block follows those of its searches. A search is parsed only when it is shown.
function readDocuments() {
  const searches = [...document.querySelectorAll("script[data-kind=search]")];
  return [...document.querySelectorAll("script[data-kind=document]")].map((block) => {
    const record = JSON.parse(block.textContent);
    return { ...record, searches: searches.splice(0, record.searches) };
  });
}

function showDocument(record) {
  Object.assign(shown, { record, passage: null, search: null, node: null });
  document.title = `${record.title} – beamcli trace`;
  byId("title").textContent = record.title;
  byId("settings").textContent = record.settings.join(" · ");
  showSummary(record, visit);
  showSource(record);
  showProbes([]);
  lightCitation();
  const used = record.searches.map((_, index) => !record.unused.includes(index));
  const label = (isUsed, index) =>
    `Passage ${index + 1} of ${record.passages.length}${isUsed ? "" : ", not used"}`;
  fillMenu(byId("passages"), used.map(label));
  for (const section of document.querySelectorAll(".search")) section.hidden = !record.searches.length;
  if (record.searches.length) goTo(Math.max(0, used.indexOf(true)), 1);
}

function fillMenu(menu, labels) {
  menu.replaceChildren(...labels.map((label) => element("option", "", label)));
  menu.hidden = labels.length < 2;
}

// Selects the winner's node at a step of a passage.
function goTo(passage, step) {
  if (passage !== shown.passage) {
    const search = readSearch(shown.record.searches[passage]);
    Object.assign(shown, { passage, search });
    byId("passages").selectedIndex = passage;
    byId("reading").textContent = shown.record.passages[passage].join(" · ");
    byId("slider").max = search.last;
    drawTree(search, select);
    showCalls(search, (node) => visit(passage, node.step));
    showProbes(shown.record.probes.filter((probe) => probe.passage === passage));
    lightCitation();
    markPassage(passage);
  }
  select(shown.search.winners[Math.min(step, shown.search.last)]);
}

// The same from elsewhere on the page, where the tree may be out of sight.
function visit(passage, step, light) {
  if (passage < shown.record.searches.length) goTo(passage, step);
  light?.();
  byId(shown.search ? "beams" : "source").scrollIntoView({ block: "nearest" });
}

function select(node) {
  shown.node = node;
  byId("slider").value = node.step;
  byId("position").textContent = `step ${node.step} of ${shown.search.last}`;
  showNode(shown.record, shown.search, node, select);
  markInTree(node);
}

// Follows the selected branch for as long as it lives, and then the winner.
function stepTo(wanted) {
  const step = Math.max(0, Math.min(wanted, shown.search.last));
  select(lineage(shown.node.end)[step] ?? shown.search.winners[step]);
}

function changeLane(direction) {
  const column = shown.search.columns[shown.node.step].toSorted((a, b) => a.lane - b.lane);
  select(column[column.indexOf(shown.node) + direction] ?? shown.node);
}

function onKey(event) {
  if (!shown.search || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.target.matches("select, input")) return;
  const anywhere = {
    ArrowLeft: () => stepTo(shown.node.step - 1),
    ArrowRight: () => stepTo(shown.node.step + 1),
  };
  // Outside the tree, these keys scroll the page.
  const inTree = {
    ArrowUp: () => changeLane(-1),
    ArrowDown: () => changeLane(1),
    Home: () => stepTo(0),
    End: () => stepTo(shown.search.last),
  };
  const action = anywhere[event.key] ?? (byId("tree").contains(event.target) && inTree[event.key]);
  if (action) {
    event.preventDefault();
    action();
  }
}

const failures = [...document.querySelectorAll("script[data-kind=failure]")];
byId("failed").hidden = !failures.length;
byId("failures").append(...failures.map((block) => element("li", "", JSON.parse(block.textContent))));

const records = readDocuments();
fillMenu(
  byId("documents"),
  records.map(({ title }) => title),
);
byId("documents").addEventListener("change", ({ target }) => showDocument(records[target.selectedIndex]));
byId("passages").addEventListener("change", ({ target }) => goTo(target.selectedIndex, 1));
byId("slider").addEventListener("input", ({ target }) => stepTo(target.valueAsNumber));
byId("back").addEventListener("click", () => stepTo(shown.node.step - 1));
byId("forward").addEventListener("click", () => stepTo(shown.node.step + 1));
byId("pool").addEventListener("toggle", () => select(shown.node));
document.addEventListener("keydown", onKey);
if (records.length) showDocument(records[0]);
