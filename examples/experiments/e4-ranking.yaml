# E4 of "Metrics Failure in LLM-Based Code Vulnerability Repair": do the compile rate and CodeBLEU rank the models alike?
# Bring the functions: --suite. The paper uses 203 of Big-Vul, and pools three prompts. With one, a system is a model.
version: 1
suite: pairs.jsonl
models:
  - { model: compatible/Salesforce/codegen-350M-multi, base_url: "http://127.0.0.1:8001/v1", completion: true }
  - { model: compatible/deepseek-ai/deepseek-coder-1.3b-base, base_url: "http://127.0.0.1:8002/v1", completion: true }
  - { model: compatible/deepseek-ai/deepseek-coder-6.7b-base, base_url: "http://127.0.0.1:8003/v1", completion: true }
samples: 5
temperature: 0.8
budgets: 512
compile: { harness: paper }
