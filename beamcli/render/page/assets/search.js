// One search, read from its block of JSON and laid out. columns[n] holds the nodes that step n kept.

function readSearch(block) {
  const [{ calls, escape }, steps] = JSON.parse(block.textContent);
  const start = {
    step: 0,
    place: 1,
    fate: "kept",
    piece: "",
    p: 1,
    decay: 1,
    score: 0,
    next: [],
    struck: [],
    passed: [],
    draws: [],
  };
  const columns = [[start]];
  const pools = [[]];
  for (const { pool, struck, passed, entropy, draws } of steps) {
    const before = columns.at(-1);
    const step = columns.length;
    for (const [parent, piece, p, guard, reason] of struck) {
      before[parent].struck.push({ piece, p, guard, reason });
    }
    for (const [parent, piece, p] of passed) before[parent].passed.push({ piece, p, fate: "passed" });
    for (const [parent, words] of draws) before[parent].draws.push(words);
    entropy.forEach((bits, parent) => (before[parent].entropy = bits));
    const candidates = pool.map(([index, fate, piece, logp, decay, score, rank, toll, knockedOut], order) => {
      const parent = before[index];
      const p = logp === null ? 0 : Math.exp(logp);
      const node = {
        step,
        place: order + 1,
        parent,
        fate,
        piece,
        p,
        logp,
        decay,
        score,
        rank,
        toll,
        knockedOut,
        next: [],
        struck: [],
        passed: [],
        draws: [],
      };
      parent.next.push(node);
      return node;
    });
    // A step whose every piece was struck leaves the beams as they were, and ends the search.
    if (candidates.length) {
      pools.push(candidates);
      columns.push(candidates.filter(survived));
    }
  }
  findHeirs(columns);
  assignLanes(columns);
  return { columns, pools, calls, escape, last: columns.length - 1, winners: lineage(columns.at(-1)[0]) };
}

function survived(candidate) {
  return candidate.fate !== "pruned";
}

// The nodes from the start to this one, indexed by step.
function lineage(node) {
  const nodes = [];
  for (; node; node = node.parent) nodes.push(node);
  return nodes.reverse();
}

// A node's `end` is its longest-lived descendant, the best if several; its `heir` is the child that leads there.
function findHeirs(columns) {
  for (const column of columns.toReversed()) {
    for (const node of column) {
      for (const child of node.next.filter(survived)) {
        const lead = node.heir ? child.end.step - node.end.step || node.end.place - child.end.place : 1;
        if (lead > 0) Object.assign(node, { heir: child, end: child.end });
      }
      node.end ??= node;
    }
  }
}

// An heir keeps its parent's lane, so each branch reads as a line of text, with the winner on top.
function assignLanes(columns) {
  columns[0][0].lane = 0;
  for (const column of columns.slice(1)) {
    const heirs = column.filter((node) => node.parent.heir === node);
    const taken = new Set(heirs.map((node) => (node.lane = node.parent.lane)));
    const others = column.filter((node) => node.lane === undefined);
    let lane = 0;
    for (const node of others.sort((a, b) => a.parent.lane - b.parent.lane || b.end.step - a.end.step)) {
      while (taken.has(lane)) lane += 1;
      node.lane = lane++;
    }
  }
}

function spelt(node) {
  const pieces = lineage(node).map(({ piece }) => piece ?? "");
  return pieces.join("").replaceAll("▁", " ").trimStart();
}
