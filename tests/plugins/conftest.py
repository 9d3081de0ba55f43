import re
import zlib

import pytest

from tests.plugins import project as checks_app
from tests.support.agent import Agent, Answer
from tests.support.apps import flutter

# What `launch` is given as `before`, for the packages that are there.
SEEDS = [
    ("firebase_auth", "signIn", {"uid": "ann", "email": "ann@example.com", "claims": {"admin": True}}),
    ("cloud_firestore", "set", {"users/ann": {"name": "Ann", "joined": {"$timestamp": "2026-01-02T03:04:05Z"}}}),
    ("firebase_remote_config", "set", {"limit": 7}),
    ("firebase_messaging", "tap", {"title": "Sale", "data": {"page": "offers"}}),
    ("flutter_local_notifications", "tap", {"payload": "task/7"}),
    ("google_sign_in", "signIn", {"email": "ann@example.com"}),
    ("quick_actions", "tap", {"type": "compose"}),
    ("receive_sharing_intent", "share", {"text": "a recipe"}),
]


def pytest_collection_modifyitems(config, items):
    """A test is about the `package` among its parameters, or those that its marker names."""
    present = checks_app.check_files(config.option.packages).keys()

    def is_possible(item):
        named = {name for marker in item.iter_markers("packages") for name in marker.args}
        given = getattr(item, "callspec", None) and item.callspec.params.get("package")
        return named | ({given} if given else set()) <= present

    config.hook.pytest_deselected(items=[item for item in items if not is_possible(item)])
    items[:] = filter(is_possible, items)


def pytest_terminal_summary(terminalreporter, config):
    packages = checks_app.packages_in(config.option.packages)
    present = [f"{name} {packages[name][1]}" for name in checks_app.check_files(config.option.packages)]
    terminalreporter.write_line(f"Packages: {', '.join(present)}.")


class Phone:
    """The app of checks, launched as one model."""

    def __init__(self, agent, model, present):
        self.agent, self.model = agent, model
        seeds = [{"channel": name, "method": method, "event": event} for name, method, event in SEEDS]
        before = [{"stub_plugin": seed} for seed in seeds if seed["channel"] in present]
        offline = {"stub_request": {"url": "*", "fail": "offline"}}
        self.greeting = agent.launch(model=model, before=[offline, *before])
        self.first_screen = agent.screen()

    def run(self, check):
        """Runs one of the app's checks. The answer has all that was told meanwhile, and the check's `result`."""
        told = [self.agent.enter_text(key="check", input=check), self.agent.tap(text="Run")]
        told.append(self.agent.wait_for(text="Result: *", timeout=60))
        answer = Answer("\n".join(told))
        answer.result = re.search(r'"Result: (.*)"', self.agent.screen())[1]
        assert not re.search("Unanswered|Our simulation of", answer), answer
        return answer

    def send(self, package, method, event):
        return self.agent.stub_plugin(channel=package, method=method, event=event)

    def failing(self, package, code, check, **method):
        """The result of `check` while the package's calls fail."""
        self.agent.stub_plugin(channel=package, error=code, **method)
        try:
            return self.run(check).result
        finally:
            self.agent.stub_plugin(clear=True)


@pytest.fixture(scope="session")
def checks_project(_own_folders, pytestconfig):
    """It is kept in pytest's cache, so that a second run need not compile every package again."""
    folder = pytestconfig.option.packages
    project = checks_app.write(pytestconfig.cache.mkdir(f"plugins_{zlib.crc32(folder.encode()):08x}"), folder)
    resolved = flutter("pub", "get", cwd=project)
    assert resolved.returncode == 0, resolved.stdout + resolved.stderr
    return project


@pytest.fixture(scope="session", params=["pixel", "iphone"])
def phone(request, checks_project, pytestconfig):
    with Agent(cwd=checks_project) as agent:
        yield Phone(agent, request.param, checks_app.check_files(pytestconfig.option.packages))
