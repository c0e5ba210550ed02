import { quote } from '../../lib/shell.js';
import type { Model } from '../../platform/providers/model.js';

export interface Preset {
  /** Found on the PATH. */
  program: string;
  /** The providers whose API it speaks. */
  providers?: readonly Model['provider'][];
  command(model: Model): string;
  env(model: Model): Record<string, string>;
}

const TASK = '"$(cat "$PATCHASSAY_TASK")"';
/** The agent's own Python must not import the project's packages. Its commands still do. */
const isolated = (program: string): string =>
  `"$(dirname "$(command -v ${program})")/python" -I "$(command -v ${program})"`;
const litellmName = ({ provider, name }: Model): string =>
  quote(`${provider === 'anthropic' ? 'anthropic' : 'openai'}/${name}`);
const LITELLM = { LITELLM_LOCAL_MODEL_COST_MAP: 'True' };

export const PRESETS: Readonly<Record<string, Preset>> = {
  'mini-swe-agent': {
    program: 'mini',
    command: (model) =>
      `${isolated('mini')} --model ${litellmName(model)} --task ${TASK} --yolo --exit-immediately --cost-limit 0`,
    env: () => ({
      ...LITELLM,
      MSWEA_CONFIGURED: 'true',
      MSWEA_COST_TRACKING: 'ignore_errors',
      MSWEA_MODEL_RETRY_STOP_AFTER_ATTEMPT: '3',
    }),
  },
  aider: {
    program: 'aider',
    command: (model) =>
      `${isolated('aider')} --model ${litellmName(model)} --weak-model ${litellmName(model)} --message-file "$PATCHASSAY_TASK" --yes-always`,
    env: () => LITELLM,
  },
  'claude-code': {
    program: 'claude',
    providers: ['anthropic', 'openrouter', 'compatible'],
    command: ({ name }) =>
      `claude --print ${TASK} --model ${quote(name)} --dangerously-skip-permissions --disallowedTools WebSearch WebFetch`,
    env: ({ name }) => ({ CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', ANTHROPIC_DEFAULT_HAIKU_MODEL: name }),
  },
  codex: {
    program: 'codex',
    providers: ['openai', 'openrouter', 'compatible'],
    command: ({ name }) =>
      [
        `codex exec --model ${quote(name)} --dangerously-bypass-approvals-and-sandbox -c web_search=disabled -c model_provider=proxy`,
        `-c "model_providers.proxy={name=\\"proxy\\",base_url=\\"$OPENAI_BASE_URL\\",env_key=\\"OPENAI_API_KEY\\",wire_api=\\"responses\\"}" ${TASK}`,
      ].join(' '),
    env: () => ({}),
  },
};
