import type { Context } from 'hono';
import type { z } from 'zod';
import { InputError } from '../../lib/errors.js';
import type { ErrorStatus } from './request-error.js';

/** One operation, from which both its handler and its part of the OpenAPI document are made. */
export interface Route {
  method: 'get' | 'post';
  /** With parameters in braces, as in OpenAPI. */
  path: string;
  name: string;
  summary: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  /** Whatever it does not list is dropped from the answer. */
  answer: z.ZodType;
  errors?: Partial<Record<ErrorStatus, string>>;
  handle(context: Context): unknown;
}

export function readQuery<Schema extends z.ZodObject>(context: Context, schema: Schema): z.output<Schema> {
  const parsed = schema.safeParse(context.req.query());
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '));
  throw new InputError(`the query is wrong: ${problems.join('; ')}`);
}
