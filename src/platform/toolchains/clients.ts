import { findProgram, type HostOptions } from '../host/programs.js';
import { MissingTool, type Tool, type Toolchain } from './toolchain.js';

/** The part of a toolchain that says which package clients to run. */
export type Clients = Pick<Toolchain, 'clientEnv'>;

/** Those on the user's PATH. A release is the same whichever client fetches it, so they serve where no case is run. */
export const USER_CLIENTS: Clients = {};

/** For `runOnHost`: the client, and whatever it starts, are then the toolchain's own. */
export function clientOptions({ clientEnv }: Clients, options: HostOptions = {}): HostOptions {
  return { ...options, env: { ...clientEnv, ...options.env } };
}

export function requireClient({ clientEnv }: Clients, client: Tool, neededBy: string): void {
  if (!findProgram(client.name, clientEnv?.PATH)) throw new MissingTool(client, neededBy);
}
