import { isObject } from '../../lib/json.js';

type JsonObject = Record<string, unknown>;

/** How the providers say that an account may not go on. Most of these come with status 400, like a bad request. */
const ACCOUNT_FAILURES: readonly RegExp[] = [
  /credit balance is too low/i,
  /reached your specified (workspace )?API usage limits/i,
  /organization has been disabled/i,
  /insufficient_quota|billing_(error|hard_limit_reached|not_active)/,
];

/** Whether the text of an error says that no request of this account will succeed. */
export function isAccountFailure(said: string): boolean {
  return ACCOUNT_FAILURES.some((pattern) => pattern.test(said));
}

/** The error that a reply, or one event of a stream, reports under status 200, with the status that it stands for. */
export function failureIn(part: JsonObject): { error: JsonObject; status: number } | undefined {
  const error = findError(part);
  return error && { error, status: statusFor(error) };
}

/** Each API has its own place for one. */
function findError(part: JsonObject): JsonObject | undefined {
  const [choice] = Array.isArray(part.choices) ? part.choices : [];
  const response = isObject(part.response) ? part.response : {};
  const stated = [part.error, choice?.error, response.error].find(isObject);
  if (stated) return stated;
  if (part.type === 'error') return part;
  if (typeof part.error === 'string' && part.error !== '') return { message: part.error };
  if (choice?.finish_reason === 'error') return { message: 'the server gave up in the middle of its reply' };
  return undefined;
}

function statusFor({ code }: JsonObject): number {
  if (code === 'context_length_exceeded') return 400;
  const isStatus = typeof code === 'number' && code >= 400 && code < 600;
  return isStatus ? code : 502;
}
