const OFFLINE =
  /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH)\b|[Nn]etwork is unreachable|failure in name resolution|UnknownHostException/;

export function needsNetwork(text: string): boolean {
  return OFFLINE.test(text);
}
