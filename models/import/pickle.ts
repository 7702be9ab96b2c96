/** A name that the pickle refers to. It is never looked up, let alone called. */
export class Global {
  constructor(readonly name: string) {}
}

/** What to make of the two things in a pickle that Python would run code for. */
export interface Hooks {
  call(name: string, parameters: unknown[]): unknown;
  persistent(id: unknown): unknown;
}

/** Reads the data opcodes of pickle protocols 2 to 4. Dictionaries become maps; tuples and lists, arrays. */
export function readPickle(bytes: Buffer, start: number, hooks: Hooks): { value: unknown; end: number } {
  let at = start;
  let stack: unknown[] = [];
  const marks: unknown[][] = [];
  const memo = new Map<number, unknown>();

  const take = (length: number): Buffer => {
    if (at + length > bytes.length) throw new Error('the file is cut short');
    return bytes.subarray(at, (at += length));
  };
  const unsigned = (length: number): number => take(length).readUIntLE(0, length);
  const line = (): string =>
    take(Math.max(1, bytes.indexOf('\n', at) - at + 1))
      .toString()
      .trimEnd();
  const pop = (count: number): unknown[] => {
    if (stack.length < count) throw new Error('the file is damaged');
    return stack.splice(stack.length - count);
  };
  const popToMark = (): unknown[] => {
    const items = stack;
    stack = marks.pop() ?? [];
    return items;
  };
  const push = (value: unknown): unknown => stack.push(value);
  const setItems = (items: unknown[]): void => {
    const target = stack.at(-1);
    if (!(target instanceof Map)) throw new Error('the file is damaged');
    for (let i = 0; i < items.length; i += 2) target.set(items[i], items[i + 1]);
  };
  const append = (items: unknown[]): void => {
    const target = stack.at(-1);
    if (!Array.isArray(target)) throw new Error('the file is damaged');
    for (const item of items) target.push(item);
  };
  const call = (): void => {
    const [callee, parameters] = pop(2);
    if (!(callee instanceof Global) || !Array.isArray(parameters)) throw new Error('the file is damaged');
    push(hooks.call(callee.name, parameters));
  };
  const long = (digits: Buffer): bigint =>
    BigInt.asIntN(
      8 * digits.length,
      digits.reduceRight((value, digit) => (value << 8n) | BigInt(digit), 0n),
    );

  const opcodes: Record<string, () => unknown> = {
    '\x80': () => take(1),
    '\x95': () => take(8),
    '(': () => (marks.push(stack), (stack = [])),
    N: () => push(null),
    '\x88': () => push(true),
    '\x89': () => push(false),
    K: () => push(unsigned(1)),
    M: () => push(unsigned(2)),
    J: () => push(take(4).readInt32LE()),
    '\x8a': () => push(Number(long(take(unsigned(1))))),
    G: () => push(take(8).readDoubleBE()),
    X: () => push(take(unsigned(4)).toString()),
    T: () => push(take(unsigned(4)).toString()),
    U: () => push(take(unsigned(1)).toString()),
    '\x8c': () => push(take(unsigned(1)).toString()),
    B: () => push(take(unsigned(4))),
    C: () => push(take(unsigned(1))),
    '}': () => push(new Map()),
    ']': () => push([]),
    ')': () => push([]),
    '\x85': () => push(pop(1)),
    '\x86': () => push(pop(2)),
    '\x87': () => push(pop(3)),
    t: () => push(popToMark()),
    a: () => append(pop(1)),
    e: () => append(popToMark()),
    s: () => setItems(pop(2)),
    u: () => setItems(popToMark()),
    q: () => memo.set(unsigned(1), stack.at(-1)),
    r: () => memo.set(unsigned(4), stack.at(-1)),
    '\x94': () => memo.set(memo.size, stack.at(-1)),
    h: () => push(memo.get(unsigned(1))),
    j: () => push(memo.get(unsigned(4))),
    c: () => push(new Global(`${line()}.${line()}`)),
    '\x93': () =>
      push(
        new Global(
          pop(2)
            .filter((part) => typeof part === 'string')
            .join('.'),
        ),
      ),
    Q: () => push(hooks.persistent(pop(1)[0])),
    R: call,
    '\x81': call,
    // An object's attributes: for a state dict, only version numbers.
    b: () => pop(1),
  };
  for (let opcode = take(1).toString('latin1'); opcode !== '.'; opcode = take(1).toString('latin1')) {
    if (!(opcode in opcodes)) throw new Error('it is not a PyTorch checkpoint, or it is damaged');
    opcodes[opcode]();
  }
  return { value: pop(1)[0], end: at };
}
