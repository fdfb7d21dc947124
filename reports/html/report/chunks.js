// The single tokens of a run, unpacked on demand from what chunk.cpp wrote.

const positionsOf = (chunk) => d3.range(chunk.first, chunk.first + chunk.count);

async function unpackNames(run, chunk) {
  const input = await Unpacker.of(chunk.names);
  const [labels, files] = [[], []];
  let [sequence, traceLine] = [0n, 0];
  return positionsOf(chunk).map((position) => {
    const label = (labels[input.number()] ??= input.text());
    sequence = input.wordFrom(sequence);
    const change = input.number();
    const token = { run, block: chunk.block, position, label, sequence, change, group: change ? input.number() : null };
    if (!run.kernel) return token;
    token.traceLine = traceLine = input.numberFrom(traceLine);
    const code = input.number();
    token.programLine = Math.floor(code / 2);
    token.file = code % 2 ? (files[input.number()] ??= input.text()) : "";
    token.fileLine = code % 2 ? input.number() : 0;
    return token;
  });
}

async function unpackTokens(run, chunk) {
  const [tokens, input] = await Promise.all([unpackNames(run, chunk), Unpacker.of(chunk.timing)]);
  let arrival = 0;
  for (const token of tokens) {
    token.skipped = input.number();
    const stamps = (token.stamps = [(arrival = input.numberFrom(arrival))]);
    for (let i = 1; i < run.stages.length; i++) stamps.push(stamps[i - 1] + input.number());
    const span = (what) => () => {
      const begin = input.numberFrom(stamps[run.executing]);
      return { begin, end: begin + input.number(), [what]: input.number() };
    };
    token.services = input.list(span("lane"));
    token.steps = input.list(span("cause"));
  }
  return tokens;
}

async function unpackDetails(run, chunk) {
  const input = await Unpacker.of(chunk.details);
  const { fields } = run.blocksByNumber.get(chunk.block);
  const [strings, forms] = [[], []];
  const string = () => (strings[input.number()] ??= input.text());
  const tile = () => {
    const form = (forms[input.number()] ??= { text: input.text(), address: 0n });
    form.address = input.wordFrom(form.address);
    return `0x${form.address.toString(16)} ${form.text}`;
  };
  return positionsOf(chunk).map((position) => {
    const [counterpart, waitedFor] = [input.optionalFrom(position), input.optionalFrom(position)];
    const producers = input.list(() => position - input.number());
    if (waitedFor !== null && !producers.includes(waitedFor)) producers.push(waitedFor);
    const operands = fields
      ? { fields: fields.map((name) => `${name} = ${input.text().replaceAll('"', "")}`) }
      : { inputs: input.list(tile), outputs: input.list(tile), scalars: input.list(() => `${string()} ${string()}`) };
    return { counterpart, waitedFor, producers, operands, fault: !fields && input.number() === 1 };
  });
}

// The machine on which a block ran.
const machineOf = (run, block) => (run.onCopies ? block : 0);

// The cycles in which a token was served, or else those in which it was in the machine.
function extentOf({ services, stamps }) {
  return services.length > 0 ? [services[0].begin, services.at(-1).end] : [stamps[0], stamps.at(-1)];
}

class TokenStore {
  constructor(run) {
    this.run = run;
    this.chunks = run.shown.timeline.chunks;
  }

  // The chunks that have something to draw on some machines between two cycles.
  within(machines, begin, end) {
    return this.chunks.filter((chunk) => chunk.begin < end && chunk.end > begin && machines.has(machineOf(this.run, chunk.block)));
  }

  // Once this resolves, the chunk has `tokens`.
  load(chunk) {
    return (chunk.loading ??= unpackTokens(this.run, chunk).then((tokens) => (chunk.tokens = tokens)));
  }

  // All that is known of a token, or null if the report does not hold it.
  async find(block, position) {
    const chunk = this.chunks.find((one) => one.block === block && one.first <= position && position < one.first + one.count);
    if (!chunk) return null;
    const [tokens, details] = await Promise.all([this.load(chunk), (chunk.unpacked ??= unpackDetails(this.run, chunk))]);
    return { ...tokens[position - chunk.first], ...details[position - chunk.first] };
  }

  // The places of the tokens whose names pass a test, by block and in program order.
  async search(test) {
    const places = [];
    for (const chunk of this.chunks) {
      for (const token of chunk.tokens ?? (await unpackNames(this.run, chunk))) {
        if (test(token)) places.push({ run: this.run, block: token.block, position: token.position });
      }
    }
    return places;
  }
}
