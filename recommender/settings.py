"""What the environment can set, and the keys that a reader may store."""

import os
import re
from pathlib import Path
from typing import Literal

from recommender import home
from recommender.errors import ShortlistError

Service = Literal["OpenAlex", "Zotero"]


def is_offline() -> bool:
    return os.environ.get("SHORTLIST_OFFLINE", "").lower() not in ("", "0", "false", "no")


def model_choice() -> str:
    """Return a folder that holds the model, "off", or nothing for the default model."""
    return os.environ.get("SHORTLIST_MODEL", "")


def is_model_off() -> bool:
    return model_choice().lower() == "off"


def smtp_url() -> str:
    return os.environ.get("SHORTLIST_SMTP_URL", "").strip()


def openalex_key() -> str:
    return _checked_key(
        "OpenAlex", os.environ.get("SHORTLIST_OPENALEX_KEY") or stored_key("OpenAlex")
    )


def stored_key(service: Service) -> str:
    file = _key_file(service)
    return file.read_text(encoding="utf-8") if file.is_file() else ""


def store_key(service: Service, key: str) -> None:
    """Store the key, or remove it if it is empty."""
    file, key = _key_file(service), _checked_key(service, key)
    try:
        file.unlink(missing_ok=True)
        if key:
            file.touch(mode=0o600)
            file.write_text(key, encoding="utf-8")
    except OSError:
        raise ShortlistError(f"The key was not stored: {file} cannot be written to.") from None


def _key_file(service: Service) -> Path:
    return home.folder() / f"{service.lower()}.key"


def _checked_key(service: Service, key: str) -> str:
    if not re.fullmatch(r"[!-~]*", key.strip()):
        raise ShortlistError(f"The {service} key holds spaces or other signs that no key has.")
    return key.strip()


def bundle_folder() -> Path:
    """Find the folder of dashboard.py, its settings and the sample: in a wheel, or a checkout."""
    package = Path(__file__).parent
    return package / "bundle" if (package / "bundle").is_dir() else package.parent
