/** The head and the tail of a long text. */
export function shorten(text: string, mostCharacters: number): string {
  if (text.length <= mostCharacters) return text;
  const gap = `\n[${text.length - mostCharacters} characters left out; the command line has them]\n`;
  return text.slice(0, mostCharacters / 2) + gap + text.slice(-mostCharacters / 2);
}
