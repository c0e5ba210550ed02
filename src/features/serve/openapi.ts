import { z } from 'zod';
import { VERSION } from '../../lib/installation.js';
import type { Route } from './route.js';
import { errorSchema } from './schemas.js';

const ERRORS_OF_ANY_ROUTE = {
  400: 'Bad input.',
  401: 'The token is missing or wrong.',
  403: 'The Host or the Origin is foreign.',
  503: 'The server is stopping, or its machine has failed. Try again after Retry-After seconds.',
};

/** An OpenAPI 3.1 document, whose schemas are plain JSON Schema. */
export function describeApi(routes: readonly Route[], needsToken: boolean): object {
  return {
    openapi: '3.1.0',
    info: { title: 'patchassay', version: VERSION },
    paths: Object.fromEntries(routes.map((route) => [route.path, { [route.method]: describeOperation(route) }])),
    components: {
      schemas: { Error: toJsonSchema(errorSchema) },
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
    security: needsToken ? [{ token: [] }] : [],
  };
}

function describeOperation(route: Route): object {
  const { name, summary, body, answer, errors } = route;
  const failures = Object.entries({ ...ERRORS_OF_ANY_ROUTE, ...errors }).map(([status, description]) => [
    status,
    { description, content: asJson({ $ref: '#/components/schemas/Error' }) },
  ]);
  return {
    operationId: name,
    summary,
    parameters: listParameters(route),
    requestBody: body && { required: true, content: asJson(toJsonSchema(body)) },
    responses: {
      200: { description: 'The answer.', content: asJson(toJsonSchema(answer)) },
      ...Object.fromEntries(failures),
    },
  };
}

function listParameters({ path, query }: Route): object[] {
  const inPath = Array.from(path.matchAll(/\{(\w+)\}/g), ([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const inQuery = Object.entries(query?.shape ?? {}).map(([name, schema]) => ({
    name,
    in: 'query',
    schema: toJsonSchema(schema),
  }));
  return [...inPath, ...inQuery];
}

/** As an input, an object allows further fields, which a later release may add. */
function toJsonSchema(schema: z.ZodType): object {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

function asJson(schema: object): object {
  return { 'application/json': { schema } };
}
