/** Always the same path: build systems record it. */
export const PROJECT = '/project';

/** Where a step finds the files that are attached to it. */
export const ATTACHED = '/.patchassay/attached';

export const SYSTEM_PATH = '/usr/local/bin:/usr/bin:/bin';

/** Everything that a step finds in its environment, besides its toolchain's own variables. */
export const FIXED_ENVIRONMENT: Readonly<Record<string, string>> = {
  HOME: '/tmp/home',
  TMPDIR: '/tmp',
  USER: 'nobody',
  TZ: 'UTC',
  LANG: 'C.UTF-8',
  LC_ALL: 'C.UTF-8',
  TERM: 'dumb',
  PYTHONHASHSEED: '0',
  PYTHONDONTWRITEBYTECODE: '1',
  npm_config_update_notifier: 'false',
  // The link order is not verified, so that a case can use stdbuf to keep output that a report would cut off.
  ASAN_OPTIONS: 'detect_leaks=1:halt_on_error=1:verify_asan_link_order=0:color=never',
  UBSAN_OPTIONS: 'print_stacktrace=1:color=never',
};
