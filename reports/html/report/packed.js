// Reads what a Packer (packed.h) wrote.

class Unpacker {
  static async of(base64) {
    const text = atob(base64);
    const deflated = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) deflated[i] = text.charCodeAt(i);
    const stream = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
    return new Unpacker(new Uint8Array(await new Response(stream).arrayBuffer()));
  }

  static difference(code) {
    return code % 2 ? -(code + 1) / 2 : code / 2;
  }

  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  // Exact below 2^53, which all cycles are.
  number() {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  }

  numberFrom(base) {
    return base + Unpacker.difference(this.number());
  }

  // Or null, if it was written as 0.
  optionalFrom(base) {
    const code = this.number();
    return code === 0 ? null : base + Unpacker.difference(code - 1);
  }

  // As numberFrom, for values of all 64 bits, as BigInts.
  wordFrom(base) {
    for (let code = 0n, shift = 0n; ; shift += 7n) {
      const byte = this.bytes[this.at++];
      code |= BigInt(byte & 127) << shift;
      if (!(byte & 128)) return BigInt.asUintN(64, base + ((code >> 1n) ^ -(code & 1n)));
    }
  }

  text() {
    const size = this.number();
    return new TextDecoder().decode(this.bytes.subarray(this.at, (this.at += size)));
  }

  list(readItem) {
    const items = [];
    for (let left = this.number(); left > 0; left--) items.push(readItem());
    return items;
  }
}
