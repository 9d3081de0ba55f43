"""Drives the example app through the MCP server, and prints each call and reply."""

import json
import os

from tests.support import ROOT
from tests.support.agent import Agent
from tests.support.apps import flutter_root

TASK = [
    ("launch", {}),
    ("set_display", {"size": "phone"}),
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
REFUSED = {2, 8}


def main():
    os.environ["FLUTTER_ROOT"] = str(flutter_root())
    print("Building the example app, which takes about 15 s the first time...", flush=True)
    with Agent(cwd=ROOT / "example") as agent:
        for number, (tool, args) in enumerate(TASK):
            print(f"\n> {tool} {json.dumps(args, ensure_ascii=False) if args else ''}", flush=True)
            print(agent.fails(tool, **args) if number in REFUSED else agent.does(tool, **args))
        path = ROOT / "demo-output/basket.png"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(agent.take_screenshots(scale=2).images[0])
    print(f"\nThe screenshot is in {path}.")


if __name__ == "__main__":
    main()
