"""Choosing the device, and the number type that suits it."""

import torch

from zoo.errors import ZooError


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def find_device(name: str) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (AssertionError, RuntimeError):
        raise ZooError(f"there is no device '{name}' here; try {best_device()}") from None


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """bfloat16 is several times faster than float32 where the hardware has it, and as much slower elsewhere."""
    if precision != "auto":
        return getattr(torch, precision)
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        features = torch.cpu.get_capabilities()
        native = device.type == "cpu" and (features.get("avx512_bf16") or features.get("amx_bf16"))
    return torch.bfloat16 if native else torch.float32
