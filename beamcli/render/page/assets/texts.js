// The summary, tinted by confidence, and the source, with what was read and what is cited.

const CONFIDENCE = [
  [0.7, ""],
  [0.4, "fair"],
  [0.2, "unsure"],
  [0, "doubtful"],
];
// Characters. An unread stretch longer than FOLD is drawn only on request, a HELPING at a time.
const FOLD = 600;
const HELPING = 20000;

function showSummary(record, visit) {
  byId("summary").replaceChildren(...(record.summary ?? []).map((own) => sentence(own, visit)));
  byId("warnings").replaceChildren(...record.warnings.map((warning) => element("li", "", warning)));
  const alternative = ([score, text]) =>
    element("li", "", text, element("span", "quiet", score === null ? "" : ` (score ${decimal(score)})`));
  byId("alternatives").replaceChildren(...record.alternatives.map(alternative));
  byId("alternatives-heading").hidden = !record.alternatives.length;
}

// A click anywhere in it, or on its number by keyboard, shows both its source and its search.
function sentence({ cite, passage, words }, visit) {
  const parts = words.flatMap(({ space, text, p, step }) => {
    if (p === undefined) return [space, text];
    const word = element("span", `word ${CONFIDENCE.find(([least]) => p >= least)[1]}`, text);
    word.title = `${percent(p)}, step ${step}`;
    word.dataset.step = step;
    return [space, word];
  });
  if (cite) {
    const number = element("button", "cite", cite);
    number.ariaLabel = `Show the source and the search of sentence ${cite}`;
    parts.push(element("span", "cited", parts.pop(), number));
  }
  const made = element("span", "sentence", ...parts);
  const first = words.find(({ step }) => step)?.step ?? 1;
  made.addEventListener("click", ({ target }) => {
    visit(passage, Number(target.dataset.step ?? first), () => lightCitation(cite, made));
  });
  return made;
}

// The source is also quoted above the tree, where it is in view on a screen of any size.
function lightCitation(number, sentence) {
  const source = byId("source");
  for (const old of document.querySelectorAll(".lit")) old.classList.remove("lit");
  const cites = (mark) => mark.dataset.cites.split(",").includes(String(number));
  const marks = [...source.querySelectorAll("mark")].filter(cites);
  byId("quoted").hidden = !marks.length;
  if (!marks.length) return;
  for (const lit of [sentence, ...marks]) lit.classList.add("lit");
  const where = element("span", "quiet", `[${number}] ${marks[0].title}: `);
  byId("quoted").replaceChildren(where, ...marks.map((mark) => mark.textContent));
  reveal(source, marks[0]);
}

function showSource(record) {
  const searched = record.passages.length > 0;
  const runs = record.source.map(({ text, passages, cites, place }) => {
    if (searched && !passages.length && !cites.length) return unread(text, text.length > FOLD ? 0 : FOLD);
    const run = element("span", "", text);
    run.dataset.passages = passages;
    if (cites.length) {
      const mark = element("mark", "", ...run.childNodes);
      mark.dataset.cites = cites;
      mark.title = place;
      run.append(mark);
    }
    return run;
  });
  byId("source").replaceChildren(...runs);
  byId("source").scrollTop = 0;
  byId("partial-key").hidden =
    record.passages.length < 2 && !runs.some((run) => run.matches(".unread") && run.textContent.trim());
}

// Shows about `count` characters, and a button for the rest.
function unread(text, count) {
  const cut = count && count + text.slice(count).search(/\s|$/);
  const run = element("span", "unread", text.slice(0, cut));
  const rest = text.slice(cut);
  if (rest) {
    const label = `${rest.length.toLocaleString("en")} characters not read`;
    const fold = button("fold", () => fold.replaceWith(unread(rest, HELPING)), label);
    run.append(fold);
  }
  return run;
}

// Marks what a passage read, where it did not read everything, and scrolls to its first cited words.
function markPassage(passage) {
  const source = byId("source");
  const runs = [...source.querySelectorAll("[data-passages]")];
  const read = new Set(runs.filter((run) => run.dataset.passages.split(",").includes(String(passage))));
  for (const run of runs) run.classList.toggle("current", read.has(run) && !byId("partial-key").hidden);
  const first = [...read].find((run) => run.querySelector("mark")) ?? [...read][0];
  if (first) reveal(source, first);
}
