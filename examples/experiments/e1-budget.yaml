# E1 of "Metrics Failure in LLM-Based Code Vulnerability Repair": does the compile rate notice a larger token budget?
# Bring the functions: --suite and --pool. The paper uses 70 of Big-Vul.
version: 1
suite: pairs.jsonl
models:
  - { model: compatible/Salesforce/codegen-350M-multi, base_url: "http://127.0.0.1:8001/v1", completion: true }
  - { model: compatible/deepseek-ai/deepseek-coder-1.3b-base, base_url: "http://127.0.0.1:8002/v1", completion: true }
  - { model: compatible/deepseek-ai/deepseek-coder-6.7b-base, base_url: "http://127.0.0.1:8003/v1", completion: true }
prompts: [zero-shot, few-shot, chain-of-thought]
pool: pool.jsonl
samples: 5
temperature: 0.8
budgets: [256, 512]
compile: { harness: paper }
