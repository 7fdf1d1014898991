"""The old and the new text of a review. The user's files are only ever read."""

import io
import stat
import subprocess
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from checks.documents.model import Document
from checks.documents.read import parse_document, read_document
from checks.documents.sources import load
from checks.errors import InputError

# The files that a document can take text or macros from.
_INCLUDED = (".tex", ".sty", ".qmd", "_quarto.yml")


def _git(path: Path, *arguments: str, folder: Path) -> bytes:
    try:
        return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True).stdout
    except FileNotFoundError:
        raise InputError("--base needs git, which is not installed; give the old and the new file instead") from None
    except subprocess.CalledProcessError as error:
        raise InputError(f"{path}: git says: {error.stderr.decode(errors='replace').strip()}") from None


def _at_revision(path: Path, revision: str) -> Document:
    """The file as it was, with the files that it could include as they were too."""
    real = path.resolve()
    root = Path(_git(path, "rev-parse", "--show-toplevel", folder=real.parent).decode().strip())
    inside = real.relative_to(root.resolve()).as_posix()
    tree = _git(path, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}", folder=root).decode().strip()
    listed = _git(path, "ls-tree", "-rz", "--name-only", tree, folder=root).decode(errors="surrogateescape").split("\0")
    if inside not in listed:
        raise InputError(f"{path}: the file is not in {revision}; to check a new file, use `lemmacheck check`")
    suffixes = {suffix for name in listed for suffix in _INCLUDED if name.endswith(suffix)}
    wanted = [f":(literal){inside}", *(f":(glob)**/*{suffix}" for suffix in sorted(suffixes))]
    archive = _git(path, "archive", "--format=zip", tree, "--", *wanted, folder=root)
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(io.BytesIO(archive)) as files:
        files.extractall(folder, [each for each in files.infolist() if not stat.S_ISLNK(each.external_attr >> 16)])
        Path(folder, ".git").mkdir()
        try:
            return replace(read_document(Path(folder, inside)), file=f"{revision}:{path}")
        except InputError as error:
            raise InputError(str(error).replace(f"{folder}/", f"{revision}:")) from None


def _replaced(path: Path, old: str, new: str) -> Document:
    text, old = load(path).replace("\r\n", "\n"), old.replace("\r\n", "\n")
    if (count := text.count(old)) != 1 or not old:
        advice = "give enough of it to name one place" if count else "copy it exactly, and quote it for the shell"
        raise InputError(f"{path}: the text to replace occurs {count} times; {advice}")
    return parse_document(text.replace(old, new), path)


def review_documents(paths: Sequence[Path], base: str | None, edit: Sequence[str] | None) -> tuple[Document, Document]:
    if len(paths) + (base is not None) + (edit is not None) != 2 or not paths:
        raise InputError("review takes OLD NEW, or NOTES --base GIT_REF, or NOTES --replace OLD_TEXT NEW_TEXT")
    current = read_document(paths[-1])
    if base is not None:
        return _at_revision(paths[0], base), current
    return (current, _replaced(paths[0], *edit)) if edit else (read_document(paths[0]), current)
