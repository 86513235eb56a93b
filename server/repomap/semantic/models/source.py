"""A model's original files: in a folder of the user's, in the hub's cache, or still on the hub."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from repomap.base.settings import user_settings_path
from repomap.semantic.models.embedder import ModelError

_HUB_SECONDS = 10.0
_OTHER_RUNTIMES = ("onnx", "openvino", "coreml")
_SETTINGS_FILES = (
    "modules.json",
    "config.json",
    "config_sentence_transformers.json",
    "sentence_bert_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
)


def locate(name: str, announce: Callable[[str], None]) -> Path:
    """Return the folder with the model's files. The hub is asked only for a model that is not cached."""
    remedy = f"Set `model` in {user_settings_path()} to a sentence-transformers name or folder."
    if Path(name).is_absolute():
        if not _is_whole(Path(name)):
            raise ModelError(f"There is no model in {name}. {remedy}")
        return Path(name)
    from huggingface_hub import errors, try_to_load_from_cache

    repository = name if "/" in name else f"sentence-transformers/{name}"
    try:
        for file in ("modules.json", "config.json"):
            cached = try_to_load_from_cache(repository, file)
            if isinstance(cached, str) and _is_whole(Path(cached).parent):
                return Path(cached).parent
        announce(f"Downloading {name}")
        return _download(repository)
    except (errors.HFValidationError, errors.RepositoryNotFoundError, FileNotFoundError) as error:
        raise ModelError(f"The hub has no model {name} that you may download. {remedy}") from error
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(f"Cannot download {name} ({cause}). Connect once, or use a copy. {remedy}") from error


def digest(folder: Path) -> str:
    """Return a hash of the files that decide the vectors: the same for every copy of a model."""
    total = hashlib.sha256()
    for name in _deciding_files(folder):
        with (folder / name).open("rb") as file:
            total.update(name.encode() + hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def stamp(folder: Path) -> str:
    """Return the sizes and times of the files that decide the vectors."""
    with suppress(OSError):
        statuses = [(name, (folder / name).stat()) for name in _deciding_files(folder)]
        return " ".join(f"{name}:{status.st_size}:{status.st_mtime_ns}" for name, status in statuses)
    return ""


def _download(repository: str) -> Path:
    from huggingface_hub import HfApi, constants, hf_hub_download

    constants.HF_HUB_ETAG_TIMEOUT = constants.DEFAULT_ETAG_TIMEOUT  # else the environment overrides our timeout
    listing = HfApi().model_info(repository, timeout=_HUB_SECONDS).siblings or ()
    names = _needed(file.rfilename for file in listing)
    if not any(map(_is_weights, names)):
        raise FileNotFoundError(repository)
    for name in names:
        path = Path(hf_hub_download(repository, name, etag_timeout=_HUB_SECONDS))
    return path.parents[names[-1].count("/")]


def _needed(names: Iterable[str]) -> list[str]:
    """Return the settings, vocabularies and one copy of the weights, never code. The main weights come last."""
    paths = [path for path in map(PurePosixPath, names) if len(path.parts) <= 2]
    paths = [path for path in paths if path.parts[0] not in _OTHER_RUNTIMES and not path.parts[0].startswith(".")]
    safe = {path.parent for path in paths if path.suffix == ".safetensors"}
    needed = [
        str(path)
        for path in paths
        if path.suffix in (".json", ".txt", ".model", ".codes", ".safetensors")
        or (_is_weights(path.name) and path.parent not in safe)
    ]
    return sorted(needed, key=lambda name: (_is_weights(name), "/" not in name, name))


def _deciding_files(folder: Path) -> list[str]:
    paths = [*folder.glob("*"), *folder.glob("[0-9]_*/*")]
    names = _needed(path.relative_to(folder).as_posix() for path in paths if os.path.isfile(path))
    return [name for name in names if _is_weights(name) or PurePosixPath(name).name in _SETTINGS_FILES]


def _is_whole(folder: Path) -> bool:
    """Weights are downloaded last, so they show that a download was not cut short."""
    return any(_is_weights(name) and ("/" not in name or name.startswith("0_")) for name in _deciding_files(folder))


def _is_weights(name: str) -> bool:
    return name.endswith(".safetensors") or (name.endswith(".bin") and "pytorch_model" in name)
