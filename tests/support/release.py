"""The last release, out of this repository's history."""

import io
import subprocess
import tarfile

from tests.support import ROOT

RELEASE = "583698a"


def released_gallery(folder):
    """The release's gallery, which holds the Dart package as that release's `init` copied it."""
    paths = ["packages/marionette_flutter", "tests/apps/gallery"]
    archive = subprocess.run(["git", "archive", RELEASE, *paths], cwd=ROOT, capture_output=True)
    assert archive.returncode == 0, f"These tests need the commit {RELEASE}. Run `git fetch --unshallow`."
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder / paths[1]
