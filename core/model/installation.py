"""Making the large model: fetch its encoder, check it, merge the adapters in, and quantise."""

import hashlib
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from safetensors.numpy import load_file

from corefmap.core.errors import CorefmapError
from corefmap.core.model.catalogue import ENCODERS, GET_LARGE, HubEncoder
from corefmap.core.model.folder import ADAPTERS_FILE, GRAPHS, INFO_FILE, TOKENIZER_FILE, graph_file
from corefmap.core.model.weights import (
    merged,
    pretrained_tokenizer,
    pretrained_weights,
    write_encoder,
)

WEIGHTS_FILE = "model.safetensors"


def downloaded(encoder: HubEncoder, force: bool = False) -> Path:
    """The encoder's folder in the hub's own cache. The hub's client shows the progress."""
    from huggingface_hub import hf_hub_download

    try:
        paths = [
            hf_hub_download(
                encoder.repository, name, revision=encoder.revision, force_download=force
            )
            for name in encoder.digests
        ]
    except Exception as error:  # which class depends on the client's version and on its transport
        detail = getattr(error, "strerror", None) or str(error).strip().partition("\n")[0]
        raise CorefmapError(
            f"{encoder.repository} could not be downloaded: {detail.rstrip('.')}",
            f"check the network and the free space and try again, or use {GET_LARGE} --from DIR",
        ) from error
    folder = Path(paths[0]).parent
    _check(encoder, folder, f"download it anew with {GET_LARGE} --force")
    return folder


def encoders_in(folder: Path) -> dict[HubEncoder, Path]:
    """Those in a folder or below it, known by their contents."""
    found = {}
    names = " or ".join(each.repository for each in ENCODERS)
    remedy = f"copy {WEIGHTS_FILE} and {TOKENIZER_FILE} of {names} there from huggingface.co"
    files = sorted(folder.rglob(WEIGHTS_FILE))
    for file in files:
        for encoder in ENCODERS:
            if encoder not in found and file.stat().st_size == encoder.size:
                _check(encoder, file.parent, remedy)
                found[encoder] = file.parent
    if not found and files:
        raise CorefmapError("this file is cut short, or is another model's", remedy, files[0])
    if not found:
        raise CorefmapError(f"there is no {WEIGHTS_FILE} here", remedy, folder)
    return found


def _check(encoder: HubEncoder, folder: Path, remedy: str) -> None:
    for name, digest in encoder.digests.items():
        if not (folder / name).is_file():
            raise CorefmapError(f"there is no {name} here", remedy, folder)
        with (folder / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                cause = f"this file is damaged, or is not that of {encoder.repository}"
                raise CorefmapError(cause, remedy, folder / name)


def merge_into(folder: Path, adapters: Path, pretrained: Path) -> None:
    """Fill a folder with a whole model, from a folder of adapters and that of their encoder."""
    weights = merged(
        pretrained_weights(pretrained / WEIGHTS_FILE), load_file(adapters / ADAPTERS_FILE)
    )
    write_encoder(folder, weights, pretrained_tokenizer(pretrained / TOKENIZER_FILE))
    for name in (*map(graph_file, GRAPHS), INFO_FILE):
        shutil.copyfile(adapters / name, folder / name)


def install(encoder: HubEncoder, pretrained: Path) -> None:
    """Whatever was installed before stays until the new model is whole."""
    target = encoder.folder
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".unfinished-", dir=target.parent) as temporary:
            new = Path(temporary, "new")
            new.mkdir()
            merge_into(new, encoder.adapters, pretrained)
            if target.exists():
                target.rename(Path(temporary, "old"))
            new.rename(target)
    except OSError as error:
        cause = f"the large model could not be saved: {error.strerror or 'the disk is full'}"
        remedy = "make room there, or name another place in XDG_CACHE_HOME"
        raise CorefmapError(cause, remedy, target.parent) from error
