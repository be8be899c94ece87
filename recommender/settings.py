"""What the environment can set."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    home = os.environ.get("SHORTLIST_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("shortlist", False)


def is_offline() -> bool:
    return os.environ.get("SHORTLIST_OFFLINE", "").lower() not in ("", "0", "false", "no")


def model_choice() -> str:
    """A folder that holds the model, "off", or nothing for the default model."""
    return os.environ.get("SHORTLIST_MODEL", "")


def is_model_off() -> bool:
    return model_choice().lower() == "off"


def bundle_folder() -> Path:
    """Holds dashboard.py, its settings and the sample: in a wheel, or at a checkout's root."""
    package = Path(__file__).parent
    return package / "bundle" if (package / "bundle").is_dir() else package.parent
