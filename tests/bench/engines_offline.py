"""Import this before ONNX Runtime or OpenVINO, which by default both report their use to their makers."""

import os
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino_telemetry"] = None  # OpenVINO then takes a stub that does nothing
