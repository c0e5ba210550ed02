/** What is known of a C type. `open` is anything that no use has pinned down, and ends up as a number. */
export type Form =
  | { kind: 'open' }
  | { kind: 'number' }
  | { kind: 'pointer'; to: Shape }
  | { kind: 'function'; returns: Shape }
  | { kind: 'record'; fields: Map<string, Shape>; tag?: string; isDefined?: boolean };

export class Shape {
  #same: Shape | undefined;

  constructor(private own: Form = { kind: 'open' }) {}

  get root(): Shape {
    return this.#same ? this.#same.root : this;
  }

  get form(): Form {
    return this.root.own;
  }

  /** What it points to. An open shape becomes a pointer; a misuse gets a shape that nothing declares. */
  pointee(): Shape {
    const form = this.#settle(() => ({ kind: 'pointer', to: new Shape() }));
    if (form.kind === 'pointer') return form.to;
    return form.kind === 'function' ? this : new Shape();
  }

  field(name: string): Shape {
    const form = this.#settle(() => ({ kind: 'record', fields: new Map() }));
    if (form.kind !== 'record') return new Shape();
    if (!form.fields.has(name)) form.fields.set(name, new Shape());
    return form.fields.get(name) as Shape;
  }

  result(): Shape {
    const target = this.form.kind === 'function' ? this : this.pointee();
    const form = target.#settle(() => ({ kind: 'function', returns: new Shape() }));
    return form.kind === 'function' ? form.returns : new Shape();
  }

  /** Makes the two one, as far as they can be. Two kinds, or two tags, stay apart for the compiler to judge. */
  unify(other: Shape): void {
    const a = this.root;
    const b = other.root;
    const mine = a.own;
    const theirs = b.own;
    if (a === b) return;
    if (mine.kind === 'open') {
      a.#same = b;
    } else if (theirs.kind === 'open') {
      b.#same = a;
    } else if (mine.kind === 'pointer' && theirs.kind === 'pointer') {
      a.#same = b;
      mine.to.unify(theirs.to);
    } else if (mine.kind === 'record' && theirs.kind === 'record') {
      if (!mine.tag) a.#mergeInto(b, mine.fields);
      else if (!theirs.tag) b.#mergeInto(a, theirs.fields);
    }
  }

  #mergeInto(record: Shape, ownFields: ReadonlyMap<string, Shape>): void {
    this.#same = record;
    for (const [name, shape] of ownFields) record.field(name).unify(shape);
  }

  #settle(make: () => Form): Form {
    const { root } = this;
    if (root.own.kind === 'open') root.own = make();
    return root.own;
  }
}

export const number = (): Shape => new Shape({ kind: 'number' });
export const pointerTo = (to: Shape): Shape => new Shape({ kind: 'pointer', to });
