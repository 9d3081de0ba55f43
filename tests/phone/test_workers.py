"""An action's reply covers what it gave the app's worker isolates to do."""

from tests.support.agent import Agent


def test_an_action_waits_for_a_worker_or_says_that_it_is_still_at_work(errands, tmp_path):
    with Agent(cwd=errands) as agent:
        agent.launch(target="lib/main_workers.dart", defines={"GATE": str(tmp_path / "gate")})
        assert "Save: 2" in agent.tap(text="Save")
        assert "Compute: 42" in agent.tap(text="Compute")
        for button in ("Block", "Save"):  # The second is queued behind the first.
            reply = agent.tap(text=button)
            assert "a worker isolate is still at work" in reply
            assert "Nothing in the listing changed" not in reply
        (tmp_path / "gate").touch()
        agent.wait_for(text="Save: 5", timeout=30)
        assert "Nothing in the listing changed" in agent.tap(text="Exit")
