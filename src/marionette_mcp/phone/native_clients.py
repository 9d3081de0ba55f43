"""Packages that reach the network through FFI, which the seam does not cover."""

from pathlib import Path

from marionette_mcp.flutter import sdk

_PACKAGES = {"cupertino_http", "rhttp"}


def way_past_seal(root: Path | None) -> str | None:
    """A sentence on the project's packages that the seal cannot hold, if it has any."""
    found = sorted(_PACKAGES.intersection(sdk.packages_of(root))) if root else []
    return f"{' and '.join(found)} can send writes past the seal, through native code." if found else None
