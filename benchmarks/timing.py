"""What the benchmarks share: a stopwatch, the machine's matrix-multiply rate, and the table of ratios."""

import time
from collections.abc import Callable

import torch

from zoo.encoders.precision import choose_dtype
from zoo.views.tables import Table


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def matmul_gflops(dtype: torch.dtype) -> float:
    inputs, weight = torch.randn(2048, 768, dtype=dtype), torch.randn(3072, 768, dtype=dtype)
    fastest = min(seconds(lambda: torch.nn.functional.linear(inputs, weight)) for _ in range(20))
    return 2 * 2048 * 768 * 3072 / fastest / 1e9


def precisions() -> list[str]:
    """float32, and bfloat16 too where the product would choose it."""
    return ["float32"] + ["bfloat16"] * (choose_dtype("auto", torch.device("cpu")) == torch.bfloat16)


def print_machine() -> None:
    rates = ", ".join(f"{matmul_gflops(getattr(torch, name)):.0f} GFLOP/s in {name}" for name in precisions())
    print(f"{torch.cpu.get_capabilities()['cpu_name']}, {torch.get_num_threads()} threads: {rates}")


def print_ratios(times: dict[str, float]) -> None:
    """The first entry is the baseline."""
    baseline = next(iter(times.values()))
    rows = [[name, f"{taken:.2f}", f"{baseline / taken:.1f}"] for name, taken in times.items()]
    print(Table(["work", "seconds", "times faster"], rows).markdown())
