/** Undefined when the page does not hold this pack. */
export async function unpack<T>(id: string): Promise<T | undefined> {
  const packed = document.getElementById(id)?.textContent;
  if (!packed) return undefined;
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length).map((_zero, index) => binary.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}
