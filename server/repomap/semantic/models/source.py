"""A model's original files: in a folder of the user's, in the hub's cache, or still on the hub."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from repomap.base.settings import DEFAULT_MODEL, user_settings_path
from repomap.semantic.models.embedder import ModelError

_HUB_SECONDS = 10.0
_REVISIONS = {DEFAULT_MODEL: "2ab6fa8ea2d674564defd37171ae19079b864b33"}  # the one that the ranking was tuned with
_MODULES_FILE = "modules.json"
_SHARD = re.compile(r"(.+)-\d{5}-of-(\d{5})(\.\w+)")
_OTHER_RUNTIMES = ("onnx", "openvino", "coreml")
# No loader reads these, and a mirror of the hub may list them without holding them.
_TRAINING_RECORDS = re.compile(r"(data_config|trainer_state|\w+_results)\.json")
_SETTINGS_FILES = (
    _MODULES_FILE,
    "config.json",
    "config_sentence_transformers.json",
    "sentence_bert_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
)


class _NoWeightsError(Exception):
    """A repository on the hub that holds no model."""


def locate(name: str, announce: Callable[[str], None]) -> Path:
    """Return the folder with the model's files. The hub is asked only for a model that is not wholly cached."""
    remedy = f"Set `model` in {user_settings_path()} to a sentence-transformers name or folder."
    if Path(name).is_absolute():
        if lacking := _lacking(Path(name)):
            raise ModelError(f"There is no model in {name}: it lacks {lacking}. {remedy}")
        return Path(name)
    from huggingface_hub import errors

    repository = name if "/" in name else f"sentence-transformers/{name}"
    revision = _REVISIONS.get(repository)
    try:
        if folder := _cached(repository, revision):
            return folder
        announce(f"Downloading {name}")
        return _download(repository, revision)
    except errors.GatedRepoError as error:
        raise ModelError(f"{name} is gated: accept its terms on the hub, and set HF_TOKEN. {remedy}") from error
    except (errors.HFValidationError, errors.RepositoryNotFoundError, _NoWeightsError) as error:
        raise ModelError(f"The hub has no model {name} that you may download. {remedy}") from error
    except Exception as error:
        # For a blocked download, the library's own message only says that the file is not cached.
        reason = error.__cause__ or error if isinstance(error, errors.LocalEntryNotFoundError) else error
        cause = " ".join(str(reason).split())[:300] or type(reason).__name__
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


def _cached(repository: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    # None: not cached, and not known to be absent from the hub. Without it, the pooling would be guessed.
    if (modules := try_to_load_from_cache(repository, _MODULES_FILE, revision=revision)) is None:
        return None
    file = modules if isinstance(modules, str) else try_to_load_from_cache(repository, "config.json", revision=revision)
    return Path(file).parent if isinstance(file, str) and not _lacking(Path(file).parent) else None


def _download(repository: str, revision: str | None) -> Path:
    from huggingface_hub import HfApi, constants, errors, hf_hub_download

    constants.HF_HUB_ETAG_TIMEOUT = constants.DEFAULT_ETAG_TIMEOUT  # else the environment overrides our timeout
    listing = HfApi().model_info(repository, revision=revision, timeout=_HUB_SECONDS).siblings or ()
    names = _needed(file.rfilename for file in listing)
    if not any(map(_is_weights, names)):
        raise _NoWeightsError
    if _MODULES_FILE not in names:
        with suppress(errors.EntryNotFoundError):  # asking makes the cache remember that there is none
            hf_hub_download(repository, _MODULES_FILE, revision=revision, etag_timeout=_HUB_SECONDS)
    for name in names:
        path = Path(hf_hub_download(repository, name, revision=revision, etag_timeout=_HUB_SECONDS))
    return path.parents[names[-1].count("/")]


def _needed(names: Iterable[str]) -> list[str]:
    """Return the settings, vocabularies and one copy of the weights, never code. The main weights come last."""
    paths = [path for path in map(PurePosixPath, names) if len(path.parts) <= 2]
    paths = [path for path in paths if path.parts[0] not in _OTHER_RUNTIMES and not path.parts[0].startswith(".")]
    paths = [path for path in paths if not _TRAINING_RECORDS.fullmatch(path.name)]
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


def _lacking(folder: Path) -> str:
    """Return a part that the model needs and the folder does not hold, or ""."""
    weights = [name for name in _deciding_files(folder) if _is_weights(name)]
    if not any("/" not in name or name.startswith("0_") for name in weights):
        return "weights"
    needed = []
    for shard in filter(None, map(_SHARD.fullmatch, weights)):
        stem, total, suffix = shard.groups()
        needed += [f"{stem}-{number:05}-of-{total}{suffix}" for number in range(1, int(total) + 1)]
        needed.append(f"{stem}{suffix}.index.json")
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # loading names a damaged file
        modules = json.loads((folder / _MODULES_FILE).read_bytes())
        needed += [f"{each['path']}/config.json" for each in modules if each["type"].endswith(("Pooling", "Dense"))]
    return next((name for name in needed if not os.path.isfile(folder / name)), "")


def _is_weights(name: str) -> bool:
    return name.endswith(".safetensors") or (name.endswith(".bin") and "pytorch_model" in name)
