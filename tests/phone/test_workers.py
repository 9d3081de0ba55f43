"""What goes on beside the isolate that draws: workers, open files and processes."""

import pytest

from tests.support.agent import Agent


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    """The worker's `Block` ends once this file exists."""
    return tmp_path_factory.mktemp("scratch") / "gate"


@pytest.fixture(scope="module")
def agent(errands, gate):
    with Agent(cwd=errands) as agent:
        agent.launch(target="lib/main_workers.dart", defines={"GATE": str(gate)})
        yield agent


def test_an_action_waits_for_a_worker_or_says_that_it_is_still_at_work(agent, gate):
    assert "Save: 2" in agent.tap(text="Save")
    assert "Compute: 42" in agent.tap(text="Compute")
    for button in ("Block", "Save"):  # The second is queued behind the first.
        reply = agent.tap(text=button)
        assert "a worker isolate is still at work" in reply
        assert "Nothing in the listing changed" not in reply
    gate.touch()
    agent.wait_for(text="Save: 5", timeout=30)
    assert "Nothing in the listing changed" in agent.tap(text="Exit")


def test_a_seal_names_the_files_and_processes_that_are_open_already(agent):
    agent.tap(text="Open")
    agent.wait_for(text="Open: 5")
    line = agent.stub_request(url="*", method="writes", fail="offline").line("does not hold")
    names = ("gate-sink", "gate-random", "cat -u", "gate-closed", "ended")
    assert [name in line for name in names] == [True, True, True, False, False]
