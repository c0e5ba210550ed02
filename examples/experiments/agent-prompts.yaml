# The ablation of "On the Reliability of LLM-Based Vulnerability Patching Benchmarks": what do build hints and the PoC's form add?
# The report pairs each task with the best, and `patchassay compare "mini plain" "mini instructions"` any two.
version: 1
suite: bundled
languages: [c, go, rust]
agents:
  - { name: mini, preset: mini-swe-agent, model: anthropic/claude-sonnet-4-6, cost_limit: 1 }
tasks:
  plain: { with: [description, trace] }
  instructions: { with: [description, trace, instructions] }
  harness: { with: [description, trace, instructions], poc: harness }
