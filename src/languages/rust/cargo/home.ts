import { PROJECT } from '../../../platform/sandbox/environment.js';
import { DEPENDENCIES } from '../../package-manager.js';

/** Cargo's home in the sandbox. Its settings take every crate from one folder. */
const HOME = `${DEPENDENCIES}/cargo`;
export const CRATES = `${HOME}/crates`;
export const SETTINGS_FILE = `${HOME}/config.toml`;
export const SETTINGS = `[source.crates-io]\nreplace-with = "vendored"\n[source.vendored]\ndirectory = "${PROJECT}/${CRATES}"\n`;

export const OFFLINE = { CARGO_HOME: `${PROJECT}/${HOME}`, CARGO_NET_OFFLINE: 'true' };
