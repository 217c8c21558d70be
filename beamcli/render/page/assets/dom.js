// Building and formatting. Strings only ever become text nodes, so a document's text stays text.

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

function meter(p) {
  const made = element("span", "meter");
  made.style.setProperty("--p", p);
  return made;
}

// Two significant digits.
function percent(p) {
  if (p >= 0.0995 || !p) return `${Math.round(100 * p)}%`;
  return p >= 0.0000995 ? `${(100 * p).toPrecision(2)}%` : p.toExponential(1);
}

// JSON has no minus infinity, so it arrives as null.
function decimal(value) {
  if (value === null) return "−∞";
  return (Math.abs(value) < 1e6 ? value.toFixed(3) : value.toExponential(1)).replace("-", "−");
}

// Scrolls one box and leaves the page still, which scrollIntoView would not.
function reveal(box, item) {
  const outer = box.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  const side = outer.width / 5;
  box.scrollLeft +=
    Math.min(0, inner.left - outer.left - side) + Math.max(0, inner.right - outer.right + side);
  if (inner.top < outer.top + 24 || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - outer.height / 4;
  }
}
