// What every page has. Text from `data` goes into the document only through .text(), never as markup.
// Listeners are the browser's own, because versions of D3 hand events over differently.

const data = JSON.parse(document.getElementById("data").textContent);
const main = d3.select("main");

const whole = d3.format(",.0f");
// One decimal with halves rounded up, as in the verdicts.
const percent = (share) => `${d3.format(",.1f")(Math.round(1000 * share + 1e-9) / 10)}%`;
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

// `above` is a small line over the headline. `figures` is a list of [value, label].
function heading(above, headline, figures = []) {
  document.title = above;
  main.append("div").attr("class", "muted").text(above);
  main.append("h1").text(headline);
  if (figures.length === 0) return;
  const row = main.append("div").attr("class", "figures");
  for (const [value, label] of figures) {
    const figure = row.append("div");
    figure.append("b").text(value);
    figure.append("span").attr("class", "muted").text(label);
  }
}

// Cards that are appended to the result lie side by side.
const columns = (parent) => parent.append("div").attr("class", "columns");

function card(parent, title, explanation) {
  const section = parent.append("section").attr("class", "card");
  section.append("h2").text(title);
  if (explanation) section.append("p").attr("class", "muted").text(explanation);
  return section;
}

function notes(parent, messages) {
  for (const message of messages) parent.append("p").attr("class", "note").text(message);
}

// `entries` is a list of [label, colour].
function legend(parent, entries) {
  const row = parent.append("div").attr("class", "legend");
  for (const [label, colour] of entries) {
    const entry = row.append("span");
    entry.append("i").style("background", colour);
    entry.append("span").text(label);
  }
}

function labelledSelect(parent, label, options, onChange) {
  const select = parent.append("label").text(label).append("select");
  for (const option of options) select.append("option").text(option);
  return select.on("change", () => onChange(select.property("selectedIndex")));
}

// A box that scrolls what does not fit. It takes the focus only then, so that the keys can scroll it.
function scrollBox(parent) {
  const box = parent.append("div").attr("class", "scroll").node();
  new ResizeObserver(() => {
    const overflows = box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight;
    d3.select(box).attr("tabindex", overflows ? 0 : null);
  }).observe(box);
  return d3.select(box);
}

// Calls `draw(box, width)` now and whenever the width changes, so that a chart's text is never scaled.
function fitted(parent, draw) {
  const box = parent.append("div");
  let drawnAt = 0;
  const redraw = () => {
    const width = box.node().clientWidth;
    if (width === 0 || width === drawnAt) return;
    drawnAt = width;
    draw(box.text(""), width);
  };
  redraw();
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(box.node());
}

// A column has a `title`, maybe a `kind` ("number" or "code"), and `text(row)` or `draw(cell, row)`.
// Rows past `limit` wait behind a button.
function table(parent, rows, columnList, limit = 12) {
  const element = (parent.classed("scroll") ? parent : scrollBox(parent)).append("table");
  const head = element.append("tr");
  for (const { title, kind } of columnList) head.append(title ? "th" : "td").attr("class", kind === "number" ? kind : null).text(title);
  const add = (row) => {
    const line = element.append("tr");
    for (const { kind, text, draw } of columnList) {
      const cell = line.append("td").attr("class", kind);
      if (draw) draw(cell, row);
      else cell.text(text(row));
    }
    return line;
  };
  rows.slice(0, limit).forEach(add);
  if (rows.length > limit) moreButton(parent, rows.length - limit, () => rows.slice(limit).map(add)[0]);
  return element;
}

// `addThem` returns the first thing that it adds, which gets the focus that the button had.
function moreButton(parent, count, addThem) {
  const button = parent.append("button").attr("class", "more").text(`Show ${whole(count)} more`);
  button.on("click", () => {
    (addThem() ?? parent).attr("tabindex", -1).node().focus({ preventScroll: true });
    button.remove();
  });
}

// `parts` is a list of [share of the whole width, colour, optional tooltip].
function bar(cell, parts) {
  const track = cell.style("width", "28%").append("div").attr("class", "bar");
  for (const [share, colour, tip] of parts) {
    const part = track.append("div").style("width", `${100 * Math.min(1, share)}%`).style("background", colour);
    if (tip) tooltip(part, () => tip);
  }
}

function showTip(text, x = 0, y = 0) {
  const box = document.getElementById("tooltip");
  box.hidden = !text;
  box.textContent = text ?? "";
  box.style.left = `${Math.max(4, Math.min(x + 14, innerWidth - box.offsetWidth - 20))}px`;
  box.style.top = `${Math.max(4, Math.min(y + 14, innerHeight - box.offsetHeight - 4))}px`;
}
addEventListener("keydown", ({ key }) => key === "Escape" && showTip(null));

// Shows `describe(event, datum)`, if that gives any text, beside the pointer. With `onFocus`, it also shows
// when the keyboard reaches an element that has a tabindex.
function tooltip(selection, describe, onFocus = true) {
  selection.each((datum, i, nodes) => {
    const element = nodes[i];
    const show = (event) => showTip(describe(event, datum), event.clientX, event.clientY);
    for (const type of ["mouseleave", "blur"]) element.addEventListener(type, () => showTip(null));
    element.addEventListener("mousemove", show);
    if (!onFocus) return;
    element.addEventListener("focus", () => {
      const { left, width, bottom } = element.getBoundingClientRect();
      show({ clientX: left + width / 2, clientY: bottom - 8 });
    });
  });
}

// Makes a chart of `count` values from left to right readable with the pointer and with the arrow keys.
// `describe(i)` gives one of them in words.
function readout(selection, label, count, describe) {
  const element = selection.attr("tabindex", 0).attr("role", "slider").attr("aria-label", label).node();
  let at = 0;
  const move = (to) => {
    at = Math.max(0, Math.min(count - 1, to));
    selection.attr("aria-valuemin", 0).attr("aria-valuemax", count - 1).attr("aria-valuenow", at).attr("aria-valuetext", describe(at));
    return describe(at);
  };
  const showAt = (to) => {
    const { left, width, bottom } = element.getBoundingClientRect();
    showTip(move(to), left + (width * at) / count, bottom - 8);
  };
  move(0);
  const under = ({ clientX }) => {
    const { left, width } = element.getBoundingClientRect();
    return move(Math.floor((count * (clientX - left)) / width));
  };
  tooltip(selection, under, false);
  element.addEventListener("focus", () => showAt(at));
  element.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -count, End: count }[event.key];
    if (!step) return;
    event.preventDefault();
    showAt(at + step);
  });
}
