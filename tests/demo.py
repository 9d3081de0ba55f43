"""Drives the example app through the MCP server, and prints each call and reply."""

import json
import os
import tempfile
from pathlib import Path

from tests.support import ROOT
from tests.support.agent import Agent
from tests.support.apps import copy_project, edit, flutter_root
from tests.support.flows import write_flow
from tests.support.repos import commit

TASK = [
    ("launch", {"model": "iphone", "before": [{"stub_request": {"url": "*", "fail": "offline"}}]}),
    ("tap", {"text": "Sign in", "timeout": 0}),
    ("enter_text", {"text": "Email", "input": "ada@example.com"}),
    ("enter_text", {"text": "Password", "input": "open sesame", "submit": True}),
    ("tap", {"text": "Add", "within": "Tea"}),
    ("basket_add", {"product": "Jam", "quantity": 2}),
    ("tap", {"key": "basket"}),
    ("tap", {"text": "Remove"}),
    ("hot_reload", {}),
    ("wait_for", {"key": "total", "value": "Total £8.70"}),
]
# These two show what a refusal looks like: a disabled button, and a name that two buttons have.
REFUSED = {1, 7}
# The backend and the plugins are the agent's to set.
PHONE = [
    ("open_link", {"url": "https://larder.example/offers"}),
    ("stub_request", {"url": "/offers", "body": [{"name": "Cake", "pence": 500}]}),
    ("tap", {"text": "Try again"}),
    ("tap", {"text": "Scan a voucher"}),
    ("stub_plugin", {"channel": "larder/scanner", "method": "scan", "result": "CAKE"}),
    ("tap", {"text": "Scan a voucher"}),
    ("hot_restart", {}),
    ("explore", {"seconds": 25}),
]


def show(agent, tool, args, *, is_refused=False):
    print(f"\n> {tool} {json.dumps(args, ensure_ascii=False) if args else ''}", flush=True)
    print(agent.fails(tool, **args) if is_refused else agent.does(tool, **args))


def check_a_change():
    """On a copy of the example, in a repository of its own."""
    with tempfile.TemporaryDirectory() as folder:
        project = copy_project(ROOT / "example", Path(folder, "larder"))
        steps = ("enter_text: {text: Email, input: a@example.com}", "enter_text: {text: Password, input: open sesame}")
        write_flow(project / "buy.yaml", *steps, "tap: Sign in", *["tap: {text: Add, within: Tea}"] * 2, "tap: Basket*")
        commit(project, {".gitignore": ".dart_tool/\nbuild/\npubspec.lock\n"})
        edit(project / "lib/shop.dart", "line.key.pence * line.value", "line.key.pence")
        print("\nAn edit now makes the total ignore quantities, which throws nothing.")
        with Agent(cwd=project) as agent:
            print('\n> diff {"flows": ["buy.yaml"]}', flush=True)
            print(found := agent.call("diff", flows=["buy.yaml"]))
    assert "Total £3.20" in found


def main():
    os.environ["FLUTTER_ROOT"] = str(flutter_root())
    print("Building the example app, which takes about 15 s the first time...", flush=True)
    with Agent(cwd=ROOT / "example") as agent:
        for number, (tool, args) in enumerate(TASK):
            show(agent, tool, args, is_refused=number in REFUSED)
        path = ROOT / "demo-output/basket.png"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(agent.take_screenshots(scale=2).images[0])
        for tool, args in PHONE:
            show(agent, tool, args)
        agent.disconnect()
    check_a_change()
    print(f"\nThe screenshot is in {path}.")


if __name__ == "__main__":
    main()
