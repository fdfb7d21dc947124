// Reads what a Packer (packed.h) wrote.

class Unpacker {
  static async of(base64) {
    const text = atob(base64);
    const deflated = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) deflated[i] = text.charCodeAt(i);
    const stream = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
    return new Unpacker(new Uint8Array(await new Response(stream).arrayBuffer()));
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
    const code = this.number();
    return code % 2 ? base - (code + 1) / 2 : base + code / 2;
  }

  // The same for values of all 64 bits, as BigInts.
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
    return Array.from({ length: this.number() }, readItem);
  }
}
