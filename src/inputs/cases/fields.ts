// The kinds of value that case.yaml and the other settings files share.
import { posix } from 'node:path';
import * as z from 'zod';

export const text = z.string().trim().min(1, 'must not be empty');
export const seconds = z
  .number()
  .positive('must be a positive number of seconds')
  .max(86_400, 'must be at most 86400 seconds');

export const projectPath = z
  .string()
  .min(1)
  .refine((path) => !posix.isAbsolute(path) && !path.split('/').includes('..'), "must stay inside the project's root")
  .overwrite((path) => posix.normalize(path).replace(/\/$/, ''));

export const pattern = z
  .string()
  .min(1)
  .superRefine((source, context) => {
    try {
      new RegExp(source);
    } catch (error) {
      context.addIssue({ code: 'custom', message: (error as Error).message });
    }
  });
