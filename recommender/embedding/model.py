"""The sentence embedding model: where it comes from, and how it runs."""

import hashlib
import os
import re
import socket
import ssl
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np

from recommender import disk, settings
from recommender.arrays import Floats
from recommender.errors import ShortlistError
from recommender.text import tokens
from recommender.text.languages import language

NAME = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DOWNLOAD_NOTICE = f"Downloading the language model {NAME} (23 MB) from Hugging Face, once."
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_MAX_TOKENS = 128  # docs/figures.md compares other lengths
_RUNTIME_ADVICE = {
    "darwin": " On an Intel Mac, it takes Python 3.13 or earlier.",
    "win32": " Install Microsoft's latest Visual C++ Redistributable.",
}


class ModelUnavailable(ShortlistError):
    pass


class LanguageModel:
    """Turns text into embeddings. Threads can share it."""

    def __init__(self, network: Path, tokenizer_file: Path) -> None:
        from tokenizers import Tokenizer, Truncation  # ranking by keywords never pays for it

        onnxruntime = _runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # callers choose how many cores to use, a text on each
        options.log_severity_level = 4
        try:
            tokenizer = Tokenizer.from_file(str(tokenizer_file))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self._inputs = [found.name for found in self._session.get_inputs()]
            self.width = len(self._run("test"))
        except Exception as error:  # both libraries raise types of their own, straight from C
            folder = tokenizer_file.parent
            raise ModelUnavailable(f"The language model in {folder} is damaged.") from error
        files = network.read_bytes() + tokenizer_file.read_bytes()
        self.version = f"{hashlib.sha256(files).hexdigest()[:16]}-{_MAX_TOKENS}"

    def embed(self, text: str) -> Floats:
        """Return a unit vector, or zeros for text that the model cannot read.

        One text a call: in a batch, an 8-bit model's output depends on the other texts.
        """
        if not text.strip() or language(text) not in ("", "English"):
            return np.zeros(self.width, np.float32)
        vector = self._run(text[: 20 * _MAX_TOKENS])
        return vector / np.float32(np.linalg.norm(vector))

    def knows(self, text: str) -> bool:
        """Tell whether the model's vocabulary has most words whole, as it has no gibberish."""
        words = [w for w in re.findall(r"\w+", text.lower()) if w not in tokens.STOP_WORDS]
        known = sum(len(w) > 2 and self._tokenizer.token_to_id(w) is not None for w in words)
        return known > len(words) / 2

    def _run(self, text: str) -> Floats:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        states = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        vector: Floats = states[0].mean(axis=0)
        return vector


def load_model(announce: Callable[[str], None] = lambda _: None) -> LanguageModel:
    """Load the model from the folder that the user named, the local cache, or the hub."""
    if settings.is_model_off():
        raise ModelUnavailable("The language model is switched off by SHORTLIST_MODEL=off.")
    _runtime()  # without it, nothing is downloaded
    if choice := settings.model_choice():
        return _from_folder(disk.typed_path(choice))
    try:
        return _from_folder(_in_cache())
    except ModelUnavailable:
        if settings.is_offline():
            message = "The language model is not downloaded, and SHORTLIST_OFFLINE is set."
            raise ModelUnavailable(message) from None
    announce(DOWNLOAD_NOTICE)
    return _downloaded()


def _runtime() -> ModuleType:
    """Import onnxruntime without its uploader, which sends Microsoft a device id."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, at the import
    try:
        onnxruntime = import_module("onnxruntime")
    except ImportError as error:
        message = "The language model needs onnxruntime, which could not be loaded."
        raise ModelUnavailable(message + _RUNTIME_ADVICE.get(sys.platform, "")) from error
    onnxruntime.disable_telemetry_events()  # for a program that imported it before us
    return onnxruntime


def _from_folder(folder: Path) -> LanguageModel:
    names = ("model_quantized.onnx", "model.onnx")
    networks = (place / name for name in names for place in (folder / "onnx", folder))
    network = next(filter(Path.is_file, networks), None)
    if not network or not (folder / "tokenizer.json").is_file():
        raise ModelUnavailable(f"The folder {folder} lacks tokenizer.json or an ONNX model.")
    return LanguageModel(network, folder / "tokenizer.json")


def _in_cache() -> Path:
    """Find the model's folder by the cache's documented layout. The client is slow to load."""
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{NAME.replace('/', '--')}", "snapshots", REVISION)


def _downloaded() -> LanguageModel:
    from huggingface_hub import constants, hf_hub_download

    # Otherwise the client reports on its surroundings.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    constants.HF_HUB_DISABLE_SYMLINKS_WARNING = True  # on Windows, and of no concern to a reader
    try:
        network, tokenizer = (
            # Forced, since whatever the cache holds is damaged.
            hf_hub_download(NAME, file, revision=REVISION, token=False, force_download=True)
            for file in _FILES
        )
    except Exception as error:  # the client passes on whatever its HTTP layer raises
        message = "The language model could not be downloaded from Hugging Face"
        raise ModelUnavailable(f"{message}, because {_why_failed(error)}.") from error
    return LanguageModel(Path(network), Path(tokenizer))


def _why_failed(error: BaseException) -> str:
    """Find the cause among the errors that the client wraps around it."""
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

    match error:
        case OfflineModeIsEnabled():
            return "HF_HUB_OFFLINE is set"
        case HfHubHTTPError():
            return f"it answered HTTP {error.response.status_code}"
        case ssl.SSLCertVerificationError():
            return "this computer does not trust its certificate"
        case socket.gaierror() | ConnectionError() | TimeoutError():
            return "it could not be reached"
        case OSError(strerror=str(reason), filename=str(file)):
            return f"{file} cannot be written ({reason.lower()})"
    if inner := error.__cause__ or error.__context__:
        return _why_failed(inner)
    return f"of this fault: {str(error)[:200].rstrip('.') or type(error).__name__}"
