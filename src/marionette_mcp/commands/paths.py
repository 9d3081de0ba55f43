"""Where commands may write."""

from pathlib import Path

from marionette_mcp.app.session import Session
from marionette_mcp.errors import BadInput


def output_path(session: Session, given: str, *suffixes: str) -> Path:
    """An agent may write only inside its working folder and the apps' projects. A person's shell may anywhere."""
    if "\0" in given:
        raise BadInput("path holds a NUL character.")
    if Path(given).suffix.lower() not in suffixes:
        raise BadInput(f"path must end in {' or '.join(suffixes)}.")
    if session.settings.one_shot:
        return (session.folder / Path(given).expanduser()).resolve()
    projects = [app.link.project.root for app in session.apps.values() if app.link.project.root]
    # Some clients start their servers in the home folder or at the root, which is nobody's project.
    is_project = not Path.home().resolve().is_relative_to(session.folder)
    roots = [root.resolve() for root in (*projects, *([session.folder] if is_project else []))]
    base = roots[0] if len(set(projects)) == 1 else session.folder
    path = (base / given).resolve()
    if not any(path.is_relative_to(root) for root in roots):
        raise BadInput(f"path must lie inside the project{f', {roots[0]}' if roots else ''}.")
    return path
