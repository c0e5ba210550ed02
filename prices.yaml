# US dollars for a million tokens, as LiteLLM 1.114.2 lists them. Prices change: check yours.
# To add or change one, write a file like this as prices.yaml in your store, or name one with --prices.
anthropic/claude-opus-4-8: { input: 5, output: 25 }
anthropic/claude-sonnet-4-6: { input: 3, output: 15 }
anthropic/claude-haiku-4-5-20251001: { input: 1, output: 5 }
openai/gpt-5.2: { input: 1.75, output: 14 }
openai/gpt-5-mini: { input: 0.25, output: 2 }
openai/gpt-4.1: { input: 2, output: 8 }
