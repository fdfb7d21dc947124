// What every page has. Text from `data` goes into the document only through .text(), never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const main = d3.select("main");

const whole = d3.format(",.0f");
const percent = d3.format(".1%");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

// `above` is a small line over the headline. `figures` is a list of [value, label].
function heading(above, headline, figures = []) {
  document.title = above;
  main.append("div").attr("class", "muted").text(above);
  main.append("h1").text(headline);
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

// A column has a `title`, maybe a `kind` ("number" or "code"), and `text(row)` or `draw(cell, row)`.
// Rows past `limit` wait behind a button.
function table(parent, rows, columnList, limit = 12) {
  const element = parent.append("table");
  const head = element.append("tr");
  for (const { title, kind } of columnList) head.append("th").attr("class", kind === "number" ? kind : null).text(title);
  const add = (row) => {
    const line = element.append("tr");
    for (const { kind, text, draw } of columnList) {
      const cell = line.append("td").attr("class", kind);
      draw ? draw(cell, row) : cell.text(text(row));
    }
  };
  rows.slice(0, limit).forEach(add);
  if (rows.length > limit) moreButton(parent, rows.length - limit, () => rows.slice(limit).forEach(add));
  return element;
}

function moreButton(parent, count, addThem) {
  const button = parent.append("button").style("margin-top", "6px").text(`Show ${whole(count)} more`);
  button.on("click", () => {
    addThem();
    button.remove();
  });
}

// `parts` is a list of [share of the whole width, colour, optional tooltip].
function bar(cell, parts) {
  const track = cell.style("width", "28%").append("div").attr("class", "bar");
  for (const [share, colour, tip] of parts) {
    const part = track.append("div").style("width", `${100 * share}%`).style("background", colour);
    if (tip) tooltip(part, () => tip);
  }
}

// Shows `describe(event, datum)`, if that gives any text, beside the pointer. The listeners are the
// browser's own, because versions of D3 hand events over differently.
function tooltip(selection, describe) {
  const box = document.getElementById("tooltip");
  selection.each(function (datum) {
    this.addEventListener("mouseleave", () => (box.hidden = true));
    this.addEventListener("mousemove", (event) => {
      box.textContent = describe(event, datum) ?? "";
      box.hidden = box.textContent === "";
      box.style.left = `${Math.min(event.clientX + 14, innerWidth - box.offsetWidth - 20)}px`;
      box.style.top = `${Math.min(event.clientY + 14, innerHeight - box.offsetHeight - 4)}px`;
    });
  });
}
