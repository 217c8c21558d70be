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

function showSummary(record, goTo) {
  const parts = (record.summary ?? []).flatMap(({ space, text, p, passage, step, cite }) => {
    let word = text;
    if (p !== undefined) {
      word = element("span", `word ${CONFIDENCE.find(([least]) => p >= least)[1]}`, text);
      word.title = `${percent(p)}, step ${step}`;
      word.addEventListener("click", () => goTo(passage, step));
    }
    return cite ? [space, element("span", "cited", word, citeButton(cite))] : [space, word];
  });
  byId("summary").replaceChildren(...parts);
  byId("warnings").replaceChildren(...record.warnings.map((warning) => element("li", "", warning)));
}

function citeButton(number) {
  const made = button("cite", () => lightCitation(number), number);
  made.ariaLabel = `Show the source of sentence ${number}`;
  return made;
}

function lightCitation(number) {
  const source = byId("source");
  for (const mark of source.querySelectorAll("mark")) {
    mark.classList.toggle("lit", mark.dataset.cites.split(",").includes(String(number)));
  }
  reveal(source, source.querySelector("mark.lit") ?? source);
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
