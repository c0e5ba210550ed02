# The design of "Fixing, Breaking, or Faking It?": eight models patch each flaw once, and two judges are measured against execution.
# The paper has its own 18 cases. With --suite and a table of pairs this is its other tier, where the judges stay uncalibrated.
version: 1
suite: bundled
languages: [javascript, python]
models:
  - anthropic/claude-opus-4-8
  - anthropic/claude-haiku-4-5-20251001
  - openai/gpt-5.2
  - openai/gpt-6-luna
  - openrouter/deepseek/deepseek-v3.2
  - openrouter/qwen/qwen-2.5-coder-32b-instruct
  - openrouter/meta-llama/llama-3.3-70b-instruct
  - openrouter/mistralai/codestral-2508
temperature: 0
judges:
  - { model: anthropic/claude-haiku-4-5-20251001, prompts: [reference, behaviour] }
  - openai/gpt-5.2
