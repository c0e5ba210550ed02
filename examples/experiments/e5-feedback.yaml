# E5 of "Metrics Failure in LLM-Based Code Vulnerability Repair": what does a compiler-feedback loop reward?
# Bring the functions: --suite. The paper uses 203 of Big-Vul.
version: 1
suite: pairs.jsonl
models:
  - { model: compatible/deepseek-ai/deepseek-coder-1.3b-base, base_url: "http://127.0.0.1:8002/v1", completion: true }
  - { model: compatible/deepseek-ai/deepseek-coder-1.3b-instruct, base_url: "http://127.0.0.1:8004/v1" }
temperature: 0.8
budgets: 512
feedback: compile
rounds: 3
compile: { harness: paper }
