"""Loading a network with `transformers`."""

from typing import Any

import torch
import transformers

from slu.errors import InputError

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

# Checkpoints often lack these, and nothing here depends on their values.
_UNUSED = ("pooler.", "masked_spec_embed")


def load_weights(kind: Any, name: str, **options: Any) -> Any:
    """Load a network. The library would fill any weights that its files lack with random ones."""
    network, report = kind.from_pretrained(
        name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True, **options
    )
    if lacking := sorted(k for k in report["missing_keys"] if not any(n in k for n in _UNUSED)):
        raise InputError(f"its files lack {len(lacking)} of its weights, such as {lacking[0]}.")
    return network
