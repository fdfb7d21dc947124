// Finds tokens by sequence number, opcode or source line.

// The test that a query stands for.
function parseQuery(query, labels) {
  const [, sequence] = query.match(/^(?:#|seq(?:uence)?\s*)?(\d[\d,]*)$/i) ?? [];
  if (sequence) {
    const wanted = BigInt(sequence.replaceAll(",", ""));
    return (token) => token.sequence === wanted;
  }
  const [, group] = query.match(/^change\s+(\d+)$/i) ?? [];
  // A change counts once: in the run after, unless it is not there.
  if (group) return (token) => token.group === group - 1 && (token.run.side === "after" || data.diff.kinds[token.change - 1] === "removed");
  const [, file = "", digits] = query.match(/^(?:(?:source |program )?line\s*|(.*):)(\d+)$/i) ?? [];
  const line = Number(digits);
  // With no file, it is a line of the program, or else of its origin, or else of the trace.
  if (digits && !file) return (token) => (token.programLine || token.fileLine || token.traceLine) === line;
  if (digits) {
    const isOfProgram = (token) => token.programLine === line && token.run.kernel.program?.name === file;
    return (token) => (token.fileLine === line && token.file.endsWith(file)) || isOfProgram(token);
  }
  const [, traceLine] = query.match(/^trace line\s*(\d+)$/i) ?? [];
  if (traceLine) return (token) => token.traceLine === Number(traceLine);
  // TADD means that opcode and not TADDS too, unless the run has only longer ones.
  const part = query.toLowerCase();
  const exact = labels.find((label) => label.toLowerCase() === part);
  return exact ? (token) => token.label === exact : (token) => token.label.toLowerCase().includes(part);
}

class Search {
  constructor(parent, timeline) {
    this.timeline = timeline;
    const { runs } = timeline;
    this.labels = runs.flatMap(({ shown }) => shown.stageTimes.map(({ name }) => name));
    const example = runs[0].kernel ? "42, TLOAD or line 12" : "a token's number";
    this.input = parent.append("label").text("Find").append("input").attr("type", "search").attr("placeholder", example).node();
    this.input.addEventListener("keydown", (event) => event.key === "Enter" && this.step(event.shiftKey ? -1 : 1));
    this.input.addEventListener("input", () => this.input.value === "" && this.set(""));
    parent.append("button").text("Previous").on("click", () => this.step(-1));
    parent.append("button").text("Next").on("click", () => this.step(1));
    this.status = parent.append("span").attr("class", "muted found").attr("role", "status");
    this.set("");
  }

  // Greys what does not match, and starts to look for what does.
  set(query) {
    if (query === this.query) return;
    this.input.value = this.query = query;
    const { plot, runs } = this.timeline;
    plot.isSought = query ? parseQuery(query, this.labels) : () => true;
    // In a diff, the run after comes first.
    const searches = query ? [...runs].reverse().map(({ store }) => store.search(plot.isSought)) : [];
    const matches = (this.matches = Promise.all(searches).then((lists) => lists.flat()));
    this.status.text(query ? "Searching…" : "");
    plot.view.onChange();
    matches.then((places) => query && matches === this.matches && this.tell(places));
  }

  indexOfChosen(places) {
    const token = this.timeline.plot.chosen?.token;
    return places.findIndex(({ run, block, position }) => run === token?.run && block === token.block && position === token.position);
  }

  tell(places) {
    const at = this.indexOfChosen(places);
    const isPartial = this.timeline.runs.some(({ narrowed, shown }) => narrowed || shown.timeline.detailEnd < shown.end);
    const count = places.length === 0 ? "No match" : at < 0 ? `${whole(places.length)} found` : `${whole(at + 1)} of ${whole(places.length)}`;
    this.status.text(isPartial ? `${count} in what this report holds` : count);
  }

  // To the next or the previous match, round and round. Steps take effect in order, and may start in a given run.
  step(direction, firstIn = null) {
    this.set(this.input.value.trim());
    const { matches } = this;
    this.stepping = Promise.all([matches, this.stepping]).then(async ([places]) => {
      if (matches !== this.matches || places.length === 0) return;
      const at = this.indexOfChosen(places);
      const first = direction < 0 ? places.at(-1) : (places.find(({ run }) => run === firstIn) ?? places[0]);
      await this.timeline.reveal(at < 0 ? first : places.at((at + direction) % places.length));
      this.tell(places);
    });
  }

  // For links that stand for many tokens. The focus moves here, so that Enter goes on to the next.
  go(query, firstIn) {
    this.set(query);
    this.input.focus({ preventScroll: true });
    this.step(1, firstIn);
  }
}
