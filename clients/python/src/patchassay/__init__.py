"""Verdicts on vulnerability patches, from a patchassay server.

with patchassay.connect("bundled") as client:
    print(client.verdict({"case": "CVE-2019-10795", "patch": diff}).reward)
"""

from ._client import Client, connect
from ._errors import PatchassayError, RequestRefused, ServerUnavailable
from ._types import Case, Outcome, Prediction, RewardScale, Task, Verdict

__all__ = [
    "Case",
    "Client",
    "Outcome",
    "PatchassayError",
    "Prediction",
    "RequestRefused",
    "RewardScale",
    "ServerUnavailable",
    "Task",
    "Verdict",
    "connect",
]
