const REASONS = {
  400: 'bad-input',
  401: 'bad-token',
  403: 'forbidden',
  404: 'not-found',
  405: 'wrong-method',
  413: 'too-large',
  429: 'queue-full',
  500: 'internal-error',
  503: 'unavailable',
} as const;

export type ErrorStatus = keyof typeof REASONS;

/** Why a request gets no answer. Its message goes to the client, so it must give nothing of a case away. */
export class RequestError extends Error {
  override readonly name = 'RequestError';

  constructor(
    readonly status: ErrorStatus,
    message: string,
    private readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }

  toResponse(): Response {
    const { status, message } = this;
    const mayRetry = status === 429 || status === 503;
    const headers = { ...this.headers, ...(mayRetry && { 'Retry-After': '1' }) };
    return Response.json({ error: message, reason: REASONS[status] }, { status, headers });
  }
}
