"""The numerical code that serves suggestions. It imports no Django."""

import os

# ONNX Runtime reports usage to its maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
