type Child = Node | string | false | undefined;

/** Strings become text nodes. Nothing in the viewer parses markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export function button(label: string, onClick: () => void, attributes: Record<string, string> = {}): HTMLButtonElement {
  const made = element('button', { type: 'button', ...attributes }, label);
  made.addEventListener('click', onClick);
  return made;
}

/** Undefined when the page does not hold this pack. */
export async function unpack<T>(id: string): Promise<T | undefined> {
  const packed = document.getElementById(id)?.textContent;
  if (!packed) return undefined;
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length).map((_zero, index) => binary.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}
