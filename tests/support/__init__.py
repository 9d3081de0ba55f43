"""What the tests, the demo and the benchmark share: real apps, and a real MCP client."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent
