"""A policy as an ONNX file, which says in its metadata what it was trained with."""

import hashlib
import importlib
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from botclient.errors import UsageError
from botclient.policy.actions import ACTIONS
from botclient.policy.interface import Observation, PolicyInterface
from botclient.text import printable

FORMAT_VERSION = 1
MAX_MODEL_MIB = 256
METADATA_KEY = "botclient"

_FATAL_ONLY = 4  # onnxruntime's other errors reach us as exceptions


class _Label(BaseModel):
    version: Annotated[int, Field(ge=1)] = FORMAT_VERSION
    actions: str
    frame_skip: int
    senses: list[str]
    observation: str  # a hash of the names of its numbers


def save_policy(model: Any, interface: PolicyInterface, path: str | Path) -> None:
    """Write an ONNX model, or the one in a file, labelled with what it was trained with. It needs `onnx`.

    Its one input is a batch of observations, and its first output a batch of actions.
    """
    onnx = _import("onnx", "onnx")
    if isinstance(model, str | Path):
        model = onnx.load(model)
    label = _Label(
        actions=interface.actions,
        frame_skip=interface.frame_skip,
        senses=list(interface.senses),
        observation=_fingerprint(interface),
    )
    others = {entry.key: entry.value for entry in model.metadata_props}
    onnx.helper.set_model_props(model, others | {METADATA_KEY: label.model_dump_json()})
    onnx.save(model, path)


class ModelPolicy:
    """The policy in a file from `save_policy`, to be called with an observation. It needs `onnxruntime` alone.

    Raises UsageError unless the model takes today's observations and gives fit actions.
    """

    def __init__(self, path: str | Path) -> None:
        self._session = _open(Path(path))
        self.interface = _read_label(path, self._session)
        """What it was trained with."""
        numbers = len(self.interface.observation_names)
        try:
            (self._input,) = (each.name for each in self._session.get_inputs())
            ACTIONS[self.interface.actions].checked(self(np.zeros(numbers, np.float32)))
        except Exception as error:  # onnxruntime's errors have no base of their own
            needs = f"take one float32 input of shape (1, {numbers}), and give a {self.interface.actions} action"
            raise UsageError(f"{path} must {needs}: {printable(str(error))[:300]}") from None

    def __call__(self, observation: Observation) -> Any:
        return self._session.run(None, {self._input: observation[None]})[0]


def _open(path: Path) -> Any:
    """The model must be whole in its one file."""
    runtime = _import("onnxruntime", "botclient[policy]")
    try:
        with path.open("rb") as file:
            content = file.read((MAX_MODEL_MIB << 20) + 1)
    except OSError as error:
        raise UsageError(f"The model {path} cannot be read ({error.strerror}).") from None
    if len(content) > MAX_MODEL_MIB << 20:
        raise UsageError(f"The model {path} is larger than the limit of {MAX_MODEL_MIB} MiB.")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # its threads spin, and other bots need the cores
    options.log_severity_level = _FATAL_ONLY
    try:
        return runtime.InferenceSession(content, options, providers=["CPUExecutionProvider"], enable_fallback=False)
    except Exception as error:
        raise UsageError(f"{path} is not a whole ONNX model: {printable(str(error))[:300]}") from None


def _read_label(path: str | Path, session: Any) -> PolicyInterface:
    try:
        label = _Label.model_validate_json(session.get_modelmeta().custom_metadata_map.get(METADATA_KEY, ""))
    except (ValidationError, UnicodeDecodeError):
        raise UsageError(f"{path} does not say what it was trained with; write it with save_policy.") from None
    if label.version > FORMAT_VERSION:
        raise UsageError(f"{path} is of version {label.version}, which is newer than this botclient reads; upgrade.")
    try:
        interface = PolicyInterface(label.actions, label.frame_skip, label.senses)
    except UsageError as error:
        raise UsageError(f"{path} was trained with what this botclient lacks: {error}") from None
    if label.observation != _fingerprint(interface):
        raise UsageError(f"{path} was trained on other observations than this botclient makes; train it again.")
    return interface


def _fingerprint(interface: PolicyInterface) -> str:
    return hashlib.sha256(" ".join(interface.observation_names).encode()).hexdigest()[:16]


def _import(module: str, package: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise UsageError(f"This needs {module}: pip install '{package}'") from None
