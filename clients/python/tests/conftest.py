import difflib
import json
from collections.abc import Iterator
from pathlib import Path

import pytest

import patchassay

VULNERABLE = "function clean(name) {\n  return name;\n}\n"
FIXED = VULNERABLE.replace("return name", "return basename(name)")
FIX = "".join(difflib.unified_diff(VULNERABLE.splitlines(True), FIXED.splitlines(True), "a/index.js", "b/index.js"))

GOOD_REPLY = f"Use the base name.\n\n```javascript\n{FIXED}```\n"
BAD_REPLY = GOOD_REPLY.replace("basename", "String")


def write_case(folder: Path, poc: str) -> None:
    spec = {
        "version": 1,
        "id": folder.name,
        "language": "javascript",
        "cwe": ["CWE-22"],
        "source": {"dir": "project"},
        "fix": {"patch": "fix.patch"},
        "poc": {"run": poc, "expect": "harmless", "repeats": 1},
    }
    (folder / "project").mkdir(parents=True)
    (folder / "project/index.js").write_text(VULNERABLE)
    (folder / "fix.patch").write_text(FIX)
    (folder / "case.yaml").write_text(json.dumps(spec))


@pytest.fixture(scope="session")
def suite(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """One case that can judge, and one whose PoC passes on the vulnerable code."""
    root = tmp_path_factory.mktemp("user")
    write_case(root / "suite/VALID-1", "grep -q basename index.js && echo harmless")
    write_case(root / "suite/INVALID-1", "echo harmless")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        patch.setenv("PATCHASSAY_CACHE", str(root / "cache"))
        patch.setenv("XDG_DATA_HOME", str(root / "data"))
        patch.delenv("PATCHASSAY_URL", raising=False)
        yield root / "suite"


@pytest.fixture(scope="session")
def client(suite: Path) -> Iterator[patchassay.Client]:
    with patchassay.connect(suite, flags=["--max-queue", "4", "--max-body", "1"]) as connected:
        yield connected
