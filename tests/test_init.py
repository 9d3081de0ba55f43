"""`marionette init` adds one thing to a user's file, and keeps the rest."""

import json
import tomllib

import pytest

from tests.support.agent import Agent
from tests.support.apps import RunningApp, flutter, marionette

PUBSPEC = """\
name: fresh # Our app.
environment:
  sdk: ^3.7.0

dependencies:
  # The framework.
  flutter:
    sdk: flutter
"""
MAIN = """\
import 'package:flutter/foundation.dart';
import 'package:flutter/widgets.dart';
import 'package:marionette_flutter/marionette_flutter.dart';

void main() {
  if (!kReleaseMode) MarionetteBinding.ensureInitialized();
  runApp(const Text('Fresh', textDirection: TextDirection.ltr));
}
"""


def test_the_package_is_added_once_and_the_printed_lines_work(tmp_path):
    pubspec = tmp_path / "pubspec.yaml"
    pubspec.write_text(PUBSPEC)
    printed = marionette("init", cwd=tmp_path)
    once = pubspec.read_text()
    assert "already" in marionette("init", cwd=tmp_path)
    assert pubspec.read_text() == once
    assert once.replace("  marionette_flutter:\n    path: packages/marionette_flutter\n", "") == PUBSPEC
    assert all(line.strip() in printed for line in MAIN.splitlines() if "arionette" in line)

    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/main.dart").write_text(MAIN)
    with RunningApp(tmp_path) as app, Agent("--no-attach") as agent:
        assert "Fresh" in agent.connect(uri=app.uri)


def test_the_copy_joins_a_workspace_whose_pattern_matches_it(tmp_path):
    (tmp_path / "pubspec.yaml").write_text(f"{PUBSPEC}workspace: [packages/*]\n".replace("3.7.0", "3.11.0"))
    marionette("init", cwd=tmp_path)
    resolved = flutter("pub", "get", cwd=tmp_path)
    assert resolved.returncode == 0, resolved.stderr


def test_codex_is_told_to_pass_the_tools_variables_on_and_to_wait(tmp_path):
    marionette("init", "--client", "codex", cwd=tmp_path)
    server = tomllib.loads((tmp_path / ".codex/config.toml").read_text())["mcp_servers"]["marionette"]
    assert {"FLUTTER_ROOT", "JAVA_HOME", "DISPLAY"} <= set(server["env_vars"])
    assert server["tool_timeout_sec"] >= 600


def test_the_published_package_is_replaced_where_it_stands(tmp_path):
    saved = "\ufeff" + (PUBSPEC + "  marionette_flutter: ^0.6.0 # Agents.\n  path: any\n").replace("\n", "\r\n")
    (tmp_path / "pubspec.yaml").write_bytes(saved.encode())
    marionette("init", cwd=tmp_path)
    ours = "# Agents.\r\n  marionette_flutter:\r\n    path: packages/marionette_flutter"
    assert (tmp_path / "pubspec.yaml").read_bytes().decode() == saved.replace(
        "marionette_flutter: ^0.6.0 # Agents.", ours
    )


@pytest.mark.parametrize(
    ("client", "file", "section"),
    [
        ("claude", ".mcp.json", "mcpServers"),
        ("cursor", ".cursor/mcp.json", "mcpServers"),
        ("vscode", ".vscode/mcp.json", "servers"),
        ("gemini", ".gemini/settings.json", "mcpServers"),
        ("codex", ".codex/config.toml", "mcp_servers"),
    ],
)
def test_a_new_configuration_names_a_server_that_starts(tmp_path, client, file, section):
    marionette("init", "--client", client, cwd=tmp_path)
    assert len([*tmp_path.glob(".*/skills/marionette/SKILL.md")]) == 1
    parse = tomllib.loads if client == "codex" else json.loads
    with Agent(command=parse((tmp_path / file).read_text())[section]["marionette"]["command"]) as agent:
        assert "tap" in agent.tools()


@pytest.mark.parametrize(
    ("client", "file", "text"),
    [
        (
            "vscode",
            ".vscode/mcp.json",
            '// Ours.\n{\n\t"servers": {\n\t\t"db": {"url": "http://x//y"}, /* ok */\n\t},\n}\n',
        ),
        ("gemini", ".gemini/settings.json", '{\r\n  "theme": "dark" // Mine.\r\n}'),
        ("codex", ".codex/config.toml", '# Ours.\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db" # Mine.'),
    ],
)
def test_the_rest_of_a_configuration_is_kept(tmp_path, client, file, text):
    path = tmp_path / file
    path.parent.mkdir()
    path.write_bytes(text.encode())
    marionette("init", "--client", client, cwd=tmp_path)
    once = path.read_bytes()
    assert "already" in marionette("init", "--client", client, cwd=tmp_path)
    assert path.read_bytes() == once
    lines = iter(once.decode().splitlines())
    assert all(line in lines for line in text.splitlines())


def test_a_file_that_is_not_understood_is_left_alone(tmp_path):
    (tmp_path / ".mcp.json").write_text('{\n"mcpServers": {\n')
    assert "was left as it is: line 3" in marionette("init", "--client", "claude", cwd=tmp_path, status=2)
    assert (tmp_path / ".mcp.json").read_text() == '{\n"mcpServers": {\n'
    assert "no pubspec.yaml" in marionette("init", cwd=tmp_path, status=2)


def test_a_skill_that_was_edited_is_kept(tmp_path):
    marionette("init", "--client", "claude", cwd=tmp_path)
    skill = tmp_path / ".claude/skills/marionette/SKILL.md"
    assert skill.read_text(encoding="utf-8").startswith("---\nname: marionette\n")
    skill.write_text("mine")
    marionette("init", "--client", "claude", cwd=tmp_path)
    assert skill.read_text() == "mine"
