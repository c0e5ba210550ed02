"""A few steps of GRPO on a small model, with verdicts as rewards. It shows the wiring, and teaches the model nothing.

pip install './clients/python[trl]'
python clients/python/examples/grpo.py
patchassay report --store grpo-output/store
"""

import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

import patchassay
from patchassay.trl import dataset_rows, reward_function

CASES = ["CVE-2018-3772"]

settings = GRPOConfig(
    output_dir="grpo-output",
    max_steps=2,
    per_device_train_batch_size=2,
    num_generations=2,
    max_completion_length=48,
    logging_steps=1,
    save_strategy="no",
    report_to="none",
    use_cpu=not torch.cuda.is_available(),
    bf16=False,
)
flags = ["--case", ",".join(CASES), "--toolchain", "host", "--prepare", "--keep-controls"]

with patchassay.connect("bundled", store="grpo-output/store", flags=flags) as client:
    trainer = GRPOTrainer(
        model="HuggingFaceTB/SmolLM2-135M-Instruct",
        reward_funcs=reward_function(client, reward="graded"),
        train_dataset=Dataset.from_list(dataset_rows(client)),
        args=settings,
    )
    trainer.train()
