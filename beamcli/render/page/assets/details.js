// What is shown of the selected node, and the winner's closest calls.

const MOST_POOL_ROWS = 300;

function showNode(record, search, node, select) {
  const table = (heading, parent) => [
    element("h3", "", heading),
    candidateTable(
      record,
      [...parent.next, ...parent.struck].sort((a, b) => b.p - a.p),
      node,
      select,
    ),
  ];
  byId("beam-heading").textContent = node.step ? `Step ${node.step}, beam ${node.place}` : "The start";
  byId("beam-fate").textContent = `Score ${decimal(node.score)}. ${fateOf(search, node)}`;
  const before = node.parent ? spelt(node.parent) : "";
  byId("beam-text").replaceChildren(before, element("strong", "", spelt(node).slice(before.length)));
  byId("chosen").replaceChildren(
    ...(node.piece ? table(`Its rivals at step ${node.step}`, node.parent) : []),
  );
  const proposes = node.fate === "kept" && node.next.length + node.struck.length;
  byId("proposed").replaceChildren(
    ...(proposes ? table(`Its candidates for step ${node.step + 1}`, node) : []),
  );
  showPool(record, search, node, select);
}

function fateOf(search, node) {
  const { end } = node;
  if (search.winners[node.step] === node) return "On the winning path.";
  if (end.step === search.last) return `Leads to final beam ${end.place}, at ${decimal(end.score)}.`;
  if (!end.next.length) return `A guard ends this branch at step ${end.step + 1}.`;
  return `This branch is pruned at step ${end.step + 1}, in place ${end.next[0].place}.`;
}

function showPool(record, search, node, select) {
  const pool = search.pools[node.step];
  const shown = pool.slice(0, MOST_POOL_ROWS);
  const which = shown.length < pool.length ? `The best ${shown.length} of` : "All";
  byId("pool").hidden = pool.length < 2;
  byId("pool-heading").textContent = `${which} ${pool.length} candidates of step ${node.step}`;
  if (byId("pool").open)
    byId("pool-table").replaceChildren(candidateTable(record, shown, node, select, true));
}

// `entries` are candidates, and pieces that a guard struck.
function candidateTable(record, entries, selected, select, withBeams = false) {
  const columns = [
    ["place", "figure quiet", (one) => one.place],
    withBeams && ["beam", "context quiet", (one) => spelt(one.parent).slice(-200)],
    ["piece", "piece", (one) => pieceOf(one, select)],
    ["probability", "chance", (one) => (one.piece === null ? "" : chance(one.p))],
    record.decay && ["decay", "figure decay", (one) => (one.decay === 1 ? "" : `×${one.decay.toFixed(2)}`)],
    ["score", "figure", (one) => decimal(one.score)],
    record.ranked && ["rank score", "figure", (one) => decimal(one.rank)],
    ["fate", "fate", (one) => one.fate],
  ].filter(Boolean);
  const row = (one) => {
    const cells = columns.map(([, className, content]) => cell("td", className, content(one)));
    const made = element("tr", one === selected ? `${one.fate} selected` : one.fate, ...cells);
    if (one.piece !== null) made.title = arithmetic(one);
    return made;
  };
  const headings = element("tr", "", ...columns.map(([name, className]) => cell("th", className, name)));
  const rows = entries.map((one) => (one.guard ? struckRow(one, columns.length) : row(one)));
  return element("div", "scroller", element("table", "", headings, ...rows));
}

function struckRow({ piece, p, guard, reason }, columnCount) {
  const cells = [
    ["figure", "✗"],
    ["piece", element("s", "", piece)],
    ["chance", chance(p)],
  ];
  const why = element("td", "reason", element("b", "", guard), `: ${reason}`);
  why.colSpan = columnCount - cells.length;
  return element("tr", "struck", ...cells.map((parts) => cell("td", ...parts)), why);
}

function cell(tag, className, content) {
  return element(tag, className, element("div", "", element("span", "", content)));
}

function pieceOf(candidate, select) {
  const label = candidate.piece ?? "(finished)";
  return survived(candidate) ? button("link", () => select(candidate), label) : label;
}

function chance(p) {
  return element("span", "", element("span", "percent", percent(p)), meter(p));
}

function arithmetic({ parent, logp, decay, score }) {
  const factor = decay === 1 ? "" : ` × ${decay.toFixed(3)}`;
  return `${decimal(parent.score)} + ${decimal(logp)}${factor} = ${decimal(score)}`;
}

function showCalls(search, select) {
  const { calls, escape, winners } = search;
  const rows = calls
    .filter(({ step }) => winners[step])
    .map(({ step, rival }) => {
      const node = winners[step];
      const cells = [
        cell("td", "figure quiet", `step ${step}`),
        cell("td", "context", spelt(node.parent).slice(-200)),
        cell("td", "piece", pieceOf(node, select)),
        cell("td", "chance", chance(node.p)),
      ];
      const over = rival
        ? [
            ["quiet", "over"],
            ["piece", rival[0]],
            ["chance rival", chance(rival[1])],
          ]
        : [];
      return element("tr", "kept", ...cells, ...over.map((parts) => cell("td", ...parts)));
    });
  const contested = calls.some(({ rival }) => rival);
  byId("calls-heading").textContent = contested ? "The winner's closest calls" : "The least likely pieces";
  byId("calls").replaceChildren(element("div", "scroller", element("table", "", ...rows)));
  const node = winners[escape?.step];
  const where = node && button("link", () => select(node), `step ${node.step}`);
  const lead = node && `, ${escape.lead?.toPrecision(2) ?? "∞"} above the best pruned candidate.`;
  const words = node ? ["Nearest to being pruned at ", where, lead] : [];
  byId("escape").replaceChildren(...words);
}
