"""`init`: our Dart package into a project, or our server into a client's configuration."""

import fnmatch
import os
import shutil
import sys
from pathlib import Path

import click

from marionette_mcp import files
from marionette_mcp.cli import config_edits
from marionette_mcp.cli.options import Options, json_option
from marionette_mcp.errors import BadInput
from marionette_mcp.flutter import dart_package
from marionette_mcp.flutter.project import pubspec_of, require_root, root_above
from marionette_mcp.text import Json

PACKAGE = "marionette_flutter"
# In the project, so that the pubspec also resolves for colleagues and in CI.
COPY = f"packages/{PACKAGE}"
# Each one's configuration, the section for servers in it, and its folder of skills.
CLIENTS = {
    "claude": (".mcp.json", "mcpServers", ".claude/skills"),
    "cursor": (".cursor/mcp.json", "mcpServers", ".cursor/skills"),
    "vscode": (".vscode/mcp.json", "servers", ".github/skills"),
    "gemini": (".gemini/settings.json", "mcpServers", ".gemini/skills"),
    "codex": (".codex/config.toml", "mcp_servers", ".agents/skills"),
}
# Codex passes a server few variables of its own accord, and gives up on a tool after a minute.
_FOR_CODEX = {
    "env_vars": """FLUTTER_ROOT PUB_CACHE FVM_CACHE_PATH PURO_ROOT DART_DATA_HOME JAVA_HOME ANDROID_HOME
    ANDROID_SDK_ROOT DEVELOPER_DIR CHROME_EXECUTABLE DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_RUNTIME_DIR
    XDG_STATE_HOME DBUS_SESSION_BUS_ADDRESS LOCALAPPDATA APPDATA SYSTEMROOT COMSPEC""".split(),
    "tool_timeout_sec": 900,
}

_LINES = """\
Run `flutter pub get`, add these lines to lib/main.dart, and restart the app:

  import 'package:flutter/foundation.dart';
  import 'package:marionette_flutter/marionette_flutter.dart';

  void main() {
    if (!kReleaseMode) MarionetteBinding.ensureInitialized();
    runApp(…);
  }"""


@click.command()
@click.option(
    "--client", type=click.Choice(list(CLIENTS), case_sensitive=False), help="Configure this MCP client instead."
)
@click.option("--project", type=click.Path(path_type=Path), default=Path(), help="By default, the current project.")
@json_option
@click.pass_obj
def init(options: Options, client: str | None, project: Path) -> None:
    """Add our Dart package to a project, or the server and a skill to a client's configuration in it."""
    if not client:
        options.show(_add_package(require_root(project)))
        return
    if not project.is_dir():
        raise BadInput(f"{project} is no folder.")
    root = root_above(project.resolve()) or project.resolve()
    options.show(f"{_add_server(client, root)}\n{_add_skill(client, root)}")


def _edit(path: Path, edit: config_edits.Edit) -> bool:
    """Returns whether the file changed. Its byte order mark and line ends are kept."""
    try:
        old = path.read_bytes().decode() if path.exists() else ""
        mark = "\ufeff" * old.startswith("\ufeff")
        new = mark + edit(old.removeprefix(mark), "\r\n" if "\r\n" in old else "\n")
    except UnicodeDecodeError:
        raise BadInput(f"{path} was left as it is: it is not in UTF-8.") from None
    except (OSError, BadInput) as error:
        raise BadInput(f"{path} was left as it is: {error}") from None
    if new != old:
        files.write(path, new)
    return new != old


def _add_skill(client: str, root: Path) -> str:
    path = root / CLIENTS[client][2] / "marionette/SKILL.md"
    if path.exists():
        return f"{path} was left as it is. Delete it and run this again for today's."
    files.write(path, Path(__file__).with_name("SKILL.md").read_text(encoding="utf-8"))
    return f"Added {path}, which teaches the agent to check its changes."


def _add_server(client: str, root: Path) -> str:
    name, section, _ = CLIENTS[client]
    path = root / name
    # A bare name works for colleagues too, but only a command that is installed for good is on a client's PATH.
    found = shutil.which("marionette_mcp")
    on_path = found and not (os.environ.get("VIRTUAL_ENV") and found.startswith(os.environ["VIRTUAL_ENV"]))
    command = "marionette_mcp" if on_path else shutil.which("marionette_mcp", path=Path(sys.executable).parent)
    entry: Json = {
        **({"type": "stdio"} if client in ("claude", "vscode") else {}),
        "command": command or "marionette_mcp",
    }
    editor = config_edits.toml_entry if client == "codex" else config_edits.json_entry
    if not _edit(path, editor(section, "marionette", entry | (_FOR_CODEX if client == "codex" else {}))):
        return f"{path} has a marionette server already. It was left as it is."
    trust = " Codex reads this file only in a project that you have trusted." if client == "codex" else ""
    return f"Added the marionette server to {path}. Restart the client to load it.{trust}"


def _add_package(root: Path) -> str:
    copy, pubspec = root / COPY, root / "pubspec.yaml"
    elsewhere = config_edits.path_dependency(pubspec.read_bytes(), PACKAGE)
    if elsewhere and (root / elsewhere).resolve() != copy.resolve():
        return f"{pubspec} takes {PACKAGE} from {elsewhere} already. It was left as it is.\n{_LINES}"
    dart_package.require_ours(copy, "init")
    changed = _edit(pubspec, config_edits.pubspec_dependency(PACKAGE, COPY))
    texts = {f"lib/{name}": text for name, text in dart_package.sources(f"{PACKAGE}.dart").items()}
    own = (dart_package.ROOT / "pubspec.yaml").read_text(encoding="utf-8").partition("\ndev_dependencies:")[0]
    own += "\nresolution: workspace\n" * _is_in_workspace(copy)
    dart_package.copy(texts | {"pubspec.yaml": own}, copy, "init")
    did = f"Added {PACKAGE} to {pubspec}" if changed else f"{pubspec} has {PACKAGE} already"
    return f"{did}. Its sources in {COPY} are up to date.\n{_LINES}"


def _is_in_workspace(package: Path) -> bool:
    """pub insists that each package that a workspace's patterns match says that it is a member."""
    roots = [folder for folder in package.parents if (folder / "pubspec.yaml").is_file()]
    members = (root / str(pattern) for root in roots for pattern in pubspec_of(root).get("workspace") or [])
    return any(
        fnmatch.fnmatch(str(package), str(member))
        for member in members
        if len(member.parts) == len(package.parts) or "**" in member.parts
    )
