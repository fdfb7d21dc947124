// The single instructions of a run, unpacked on demand from what chunk.cpp wrote.

const [ALLOC, START, COMPLETE, RETIRE] = ["alloc", "start", "complete", "retire"].map((name) => data.stamps.indexOf(name));

async function unpackTiming(chunk) {
  const input = await Unpacker.of(chunk.timing);
  let alloc = 0;
  return d3.range(chunk.first, chunk.first + chunk.count).map((position) => {
    const opcode = data.opcodes[input.number()];
    const lane = input.number();
    const change = data.changeKinds[input.number() - 1];
    const stamps = [(alloc += input.number())];
    for (let i = 1; i < data.stamps.length; i++) stamps.push(stamps[i - 1] + input.number());
    const steps = [];
    for (let left = input.number(); left > 0; left--) {
      const begin = input.numberFrom(stamps[START]);
      steps.push({ begin, end: begin + input.number(), cause: input.number() });
    }
    const emphasis = EMPHASES[(change ? 2 : 0) + (steps.length > 0 ? 1 : 0)];
    return { block: chunk.block, position, opcode, lane, change, stamps, steps, emphasis };
  });
}

async function unpackDetails(chunk) {
  const input = await Unpacker.of(chunk.details);
  const [strings, forms] = [[], []];
  const string = () => (strings[input.number()] ??= input.text());
  const tile = () => {
    const form = (forms[input.number()] ??= { text: input.text(), address: 0n });
    form.address = input.wordFrom(form.address);
    return `0x${form.address.toString(16)} ${form.text}`;
  };
  let [sequence, line] = [0n, 0n];
  return d3.range(chunk.first, chunk.first + chunk.count).map((position) => {
    sequence = input.wordFrom(sequence);
    line = input.wordFrom(line);
    const producers = input.list(() => position - input.number());
    const [inputs, outputs] = [input.list(tile), input.list(tile)];
    const scalars = input.list(() => `${string()} ${string()}`);
    const flags = input.number();
    const source = flags & 1 ? `${string()}:${input.number()}` : "";
    return { sequence, line, producers, inputs, outputs, scalars, source, fault: Boolean(flags & 2) };
  });
}

class InstructionStore {
  constructor(chunks) {
    this.chunksOf = new Map();
    for (const chunk of chunks) {
      if (!this.chunksOf.has(chunk.block)) this.chunksOf.set(chunk.block, []);
      this.chunksOf.get(chunk.block).push(chunk);
    }
  }

  // The chunks of a block that have something to draw between two cycles.
  within(block, begin, end) {
    return (this.chunksOf.get(block) ?? []).filter((chunk) => chunk.begin < end && chunk.end > begin);
  }

  // Once this resolves, the chunk has `instructions`.
  load(chunk) {
    return (chunk.loading ??= unpackTiming(chunk).then((instructions) => (chunk.instructions = instructions)));
  }

  // All that is known of an instruction, or null if the report does not hold it.
  async find(block, position) {
    const chunk = this.chunksOf.get(block)?.find(({ first, count }) => first <= position && position < first + count);
    if (!chunk) return null;
    const [timing, details] = await Promise.all([this.load(chunk), (chunk.unpacked ??= unpackDetails(chunk))]);
    return { ...timing[position - chunk.first], ...details[position - chunk.first] };
  }
}
