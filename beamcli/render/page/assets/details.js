// What is shown of the selected node, and the winner's closest calls.

const MOST_POOL_ROWS = 300;

function showNode(record, search, node, select) {
  const table = (heading, parent) => [
    element("h3", "", heading),
    candidateTable(
      record,
      [...parent.next, ...parent.struck, ...parent.passed].sort((a, b) => b.p - a.p),
      node,
      select,
    ),
  ];
  byId("beam-heading").textContent = node.step ? `Step ${node.step}, beam ${node.place}` : "The start";
  byId("beam-fate").replaceChildren(`Score ${decimal(node.score)}. `, ...fateOf(search, node, select));
  byId("beam-doubt").textContent = doubtAfter(node);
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

function fateOf(search, node, select) {
  const { end } = node;
  if (search.winners[node.step] === node) return ["On the winning path."];
  if (end.step === search.last) return [`Leads to final beam ${end.place}, at ${decimal(end.score)}.`];
  const showEnd = () => {
    select(end);
    byId("proposed").scrollIntoView({ block: "nearest" });
  };
  const link = (words) => button("link", showEnd, `${words} step ${end.step + 1}`);
  if (!end.next.length) return ["A guard ends this branch ", link("at"), "."];
  return ["This branch is ", link("pruned at"), `, in place ${end.next[0].place}.`];
}

function doubtAfter({ entropy, draws }) {
  if (entropy === undefined || entropy === null) return "";
  return [`Its next piece has ${entropy.toFixed(2)} bits of entropy`, ...draws].join("; ") + ".";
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

// `entries` are candidates, and pieces that a guard struck or the beam passed over.
function candidateTable(record, entries, selected, select, withBeams = false) {
  const columns = [
    ["place", "figure quiet detail", (one) => one.place],
    withBeams && ["beam", "context quiet", (one) => spelt(one.parent).slice(-200)],
    ["piece", "piece", (one) => pieceOf(one, select)],
    ["probability", "chance", (one) => (one.piece === null ? "" : chance(one.p))],
    record.decay && ["decay", "figure decay", (one) => (one.decay === 1 ? "" : `×${one.decay.toFixed(2)}`)],
    ["score", "figure", (one) => decimal(one.score)],
    record.ranked && ["rank score", "figure detail", (one) => decimal(one.rank)],
    record.tolled && ["toll", "figure decay", (one) => (one.toll ? decimal(-one.toll) : "")],
    ["fate", "fate", (one) => (one.knockedOut ? `knocked out by ${one.decay === 1 ? "a toll" : "decay"}` : one.fate)],
  ].filter(Boolean);
  const row = (one) => {
    const cells = columns.map(([, className, content]) => cell("td", className, content(one)));
    const made = element("tr", one === selected ? `${one.fate} selected` : one.fate, ...cells);
    if (one.piece !== null) made.title = arithmetic(one);
    return made;
  };
  const headings = element("tr", "", ...columns.map(([name, className]) => cell("th", className, name)));
  const rows = entries.map((one) => (one.parent ? row(one) : untakenRow(one, columns.length)));
  return element("div", "scroller", element("table", "", headings, ...rows));
}

function untakenRow({ piece, p, guard, reason }, columnCount) {
  const cells = [
    ["figure detail", guard ? "✗" : ""],
    ["piece", guard ? element("s", "", piece) : piece],
    ["chance", chance(p)],
  ];
  const words = guard ? [element("b", "", guard), `: ${reason}`] : ["passed over"];
  const why = element("td", "reason", ...words);
  why.colSpan = columnCount - cells.length;
  return element("tr", guard ? "struck" : "passed", ...cells.map((parts) => cell("td", ...parts)), why);
}

function showProbes(probes) {
  const headings = ["prefixes", "bound", "best", "the next to be extended"];
  const row = (tag, parts) => element("tr", "", ...parts.map((part, at) => cell(tag, at < 3 ? "figure" : "reason", part)));
  const rows = probes.map(({ expanded, bound, best, text, verdict }) =>
    row("td", [expanded.toLocaleString("en"), decimal(bound), decimal(best), verdict ? `winner: ${text}` : text]),
  );
  byId("best-first").hidden = !probes.length;
  byId("proof").textContent = probes.at(-1)?.verdict ?? "";
  byId("probes").replaceChildren(element("div", "scroller", element("table", "", row("th", headings), ...rows)));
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
