"""Find a dataset's files in what a user has downloaded: a file, a folder, or an archive."""

from pathlib import Path, PurePosixPath

from lm_eval_icelandic.data.listing import Listing, is_archive
from lm_eval_icelandic.data.upstream import ArchivedFile, Copy, Upstream, checked, with_fallbacks
from lm_eval_icelandic.errors import UserError


def find_downloaded(files: dict[str, Upstream], where: Path, scratch: Path) -> dict[str, Copy]:
    """A copy for each of `files`, by name. What has to be unpacked goes into `scratch`."""
    if not where.exists():
        raise UserError(f"{where} does not exist")
    if where.is_file() and len(files) == 1 and not (is_archive(where) or ".zip" in where.name.lower()):
        return {name: _known(file, where, where) for name, file in files.items()}
    listing = Listing(where, scratch)
    copies = {name: _find(file, listing) for name, file in files.items()}
    if len({copy.path for copy in copies.values()}) < len(files):
        raise UserError(f"{where} must hold {len(files)} different files, in the upstream's folders")
    return copies


def _find(file: Upstream, listing: Listing) -> Copy:
    for form in with_fallbacks(file):
        if path := listing.find(form.path):
            return _known(form, path, listing.where)
    if isinstance(file, ArchivedFile):
        name = PurePosixPath(file.archive.path)
        # A browser may have added " (1)" to the name, and wget the address's query.
        archive = listing.find(name.name) or listing.find(f"{name.stem}*{name.suffix}*")
        if archive and (path := Listing(archive, listing.scratch).find(file.path)):
            return file.known(path, archive)
    raise UserError(f"{listing.where} holds no file like {file.path}")


def _known(file: Upstream, path: Path, found_in: Path) -> Copy:
    return file.known(path, found_in) if isinstance(file, ArchivedFile) else checked(path, file.sha256)
