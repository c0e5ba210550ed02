import { quote } from '../../lib/shell.js';
import type { Model } from '../../platform/providers/model.js';

export interface Preset {
  /** Found on the PATH. */
  program: string;
  /** The providers whose API it speaks. */
  providers?: readonly Model['provider'][];
  /** Its command line, in pieces that are joined with spaces. */
  command(model: Model): string[];
  env(model: Model): Record<string, string>;
}

const TASK = '"$(cat "$PATCHASSAY_TASK")"';
const LITELLM_PREFIXES = { messages: 'anthropic', chat: 'openai', responses: 'openai/responses' } as const;
const LITELLM = { LITELLM_LOCAL_MODEL_COST_MAP: 'True', LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS: 'True' };
const AIDER_CACHE = '~/.aider/caches';
/** For an agent's own limit on a silent model, so that the proxy's limit is the one that counts. */
const DAY_SECONDS = 86_400;

/** Each turns off its agent's updates and telemetry, so that a refused host in a run's log means something. */
export const PRESETS: Readonly<Record<string, Preset>> = {
  'mini-swe-agent': {
    program: 'mini',
    command: (model) => [`mini --model ${litellmName(model)} --task ${TASK} --yolo --exit-immediately --cost-limit 0`],
    env: () => ({
      ...LITELLM,
      MSWEA_CONFIGURED: 'true',
      MSWEA_COST_TRACKING: 'ignore_errors',
      MSWEA_MODEL_RETRY_STOP_AFTER_ATTEMPT: '3',
    }),
  },
  aider: {
    program: 'aider',
    command: (model) => [
      // It has no option against downloading a list of models, but does not if it has one.
      `mkdir -p ${AIDER_CACHE} && echo '{"none":{}}' >${AIDER_CACHE}/model_prices_and_context_window.json &&`,
      `aider --model ${litellmName(model)} --weak-model ${litellmName(model)}`,
      `--message-file "$PATCHASSAY_TASK" --yes-always --timeout ${DAY_SECONDS}`,
      // Its entry in .gitignore would be part of the patch, and a commit message costs a request.
      '--no-gitignore --no-auto-commits',
      '--no-check-update --no-show-release-notes --no-analytics --no-show-model-warnings --no-detect-urls',
    ],
    env: () => LITELLM,
  },
  'claude-code': {
    program: 'claude',
    providers: ['anthropic', 'openrouter', 'compatible'],
    command: ({ name }) => [
      `claude --print ${TASK} --model ${quote(name)} --dangerously-skip-permissions`,
      '--disallowedTools WebSearch WebFetch',
    ],
    env: ({ name }) => ({
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      ANTHROPIC_DEFAULT_HAIKU_MODEL: name,
      API_TIMEOUT_MS: String(DAY_SECONDS * 1000),
    }),
  },
  codex: {
    program: 'codex',
    providers: ['openai', 'openrouter', 'compatible'],
    command: ({ name }) => [
      'mkdir -p "$CODEX_HOME" "$TMPDIR" &&',
      `codex exec --model ${quote(name)} --dangerously-bypass-approvals-and-sandbox`,
      '-c web_search=disabled -c analytics.enabled=false -c features.plugins=false',
      '-c model_provider=proxy -c model_providers.proxy.name=proxy -c "model_providers.proxy.base_url=$OPENAI_BASE_URL"',
      '-c model_providers.proxy.env_key=OPENAI_API_KEY -c model_providers.proxy.wire_api=responses',
      `-c model_providers.proxy.stream_idle_timeout_ms=${DAY_SECONDS * 1000} ${TASK}`,
    ],
    // Codex makes `apply_patch` in its home, and refuses to if that lies in the temporary folder.
    env: () => ({ CODEX_HOME: '/tmp/home/.codex', TMPDIR: '/tmp/scratch' }),
  },
};

function litellmName({ api, name }: Model): string {
  return quote(`${LITELLM_PREFIXES[api]}/${name}`);
}
