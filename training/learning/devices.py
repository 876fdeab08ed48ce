"""Where torch computes, in what precision, and what to do when a GPU runs out of memory."""

import gc
import logging
from collections.abc import Callable
from typing import TypeVar

import torch

logger = logging.getLogger(__name__)

Result = TypeVar("Result")


class DeviceUnavailable(ValueError):
    """The device that was asked for cannot do the work."""


def pick_device(name: str | torch.device = "auto") -> torch.device:
    """`auto` takes a GPU if there is one. Asking for one that is missing is an error, not a slow run on the CPU."""
    name = str(name)
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    available = ["cpu", "cuda", *gpus] if gpus and torch.cuda.is_available() else ["cpu"]
    if name not in available:
        raise DeviceUnavailable(
            f"The device {name!r} is not available: torch {torch.__version__} finds only {', '.join(available)} here."
        )
    return torch.device(name)


def half_type(device: torch.device) -> torch.dtype | None:
    """The 16-bit type that the device multiplies faster than floats, if any."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.get_device_capability(device)[0] >= 8 else torch.float16
    capabilities = torch.cpu.get_capabilities()
    return torch.bfloat16 if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16") else None


def mixed_precision(device: torch.device) -> torch.autocast:
    """Wrap the forward pass in this, and step through `gradient_scaler`."""
    dtype = half_type(device)
    return torch.autocast(device.type, dtype=dtype, enabled=dtype is not None)


def gradient_scaler(device: torch.device) -> torch.amp.GradScaler:
    """Keeps small gradients from vanishing in float16, which older GPUs use, and cuDNN's LSTM may on any."""
    return torch.amp.GradScaler(device.type, enabled=device.type == "cuda")


def with_smaller_batches(work: Callable[[int], Result], batch_size: int, smallest: int = 1) -> Result:
    """Calls `work(batch_size)`, and again from its start with half the size each time the GPU's memory runs out."""
    while True:
        try:
            return work(batch_size)
        except torch.OutOfMemoryError as error:
            if batch_size <= smallest:
                raise DeviceUnavailable(f"The GPU ran out of memory even with a batch of {batch_size}.") from error
        # Outside the handler, whose traceback keeps the failed attempt's tensors alive.
        batch_size = max(smallest, batch_size // 2)
        logger.warning("The GPU ran out of memory. Starting again with a batch of %d.", batch_size)
        gc.collect()
        torch.cuda.empty_cache()
