// Reads the parts `work` and `kills`: lists of ascending numbers. They stay packed, at about a byte an entry.

export class Lists {
  /** Where each list starts in the bytes, and where the last one ends. */
  private readonly bounds: [start: number, end: number][] = [];

  /** Each list is its length in bytes, then the gaps between its ascending entries. All numbers are LEB128. */
  constructor(private readonly bytes: Uint8Array) {
    for (let position = 0; position < bytes.length; ) {
      let length = 0;
      for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
        byte = bytes[position++] ?? 0;
        length |= (byte & 0x7f) << shift;
      }
      this.bounds.push([position, position + length]);
      position += length;
    }
  }

  get length(): number {
    return this.bounds.length;
  }

  forEach(list: number, visit: (entry: number) => void): void {
    const { bytes } = this;
    const [start, end] = this.bounds[list] ?? [0, 0];
    for (let position = start, entry = 0, shift = 0; position < end; position++) {
      const byte = bytes[position] ?? 0;
      entry += (byte & 0x7f) << shift;
      shift = byte < 0x80 ? 0 : shift + 7;
      if (shift === 0) visit(entry);
    }
  }

  entries(list: number): number[] {
    const entries: number[] = [];
    this.forEach(list, (entry) => entries.push(entry));
    return entries;
  }
}
