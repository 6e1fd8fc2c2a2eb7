"""Small samples of our own writing, one per task."""

from pathlib import Path

SAMPLES = {path.stem: path for path in Path(__file__).parent.glob("*.jsonl")}
