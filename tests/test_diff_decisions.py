"""What `diff` decides, on made-up screens and repositories. No app runs."""

import asyncio
import io
import json
import sqlite3
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from msgspec import structs
from PIL import Image, ImageDraw

from marionette_mcp import caller
from marionette_mcp.coverage import changed
from marionette_mcp.coverage import git as reading
from marionette_mcp.diffing import causes, observations, options, storage, trees, twins
from marionette_mcp.diffing.comparing import Gap, Novelty, Pair, gap_of, gaps_along, noise_in, repeated
from marionette_mcp.diffing.observations import Line, Observation
from marionette_mcp.diffing.output import Output
from marionette_mcp.diffing.run import DiffRun, _not_compared
from marionette_mcp.diffing.side import Setup
from marionette_mcp.diffing.steering import FAR, Steering
from marionette_mcp.diffing.storage import Storage
from marionette_mcp.diffing.walk import Option, Walk
from marionette_mcp.facts import AppError, Entry, Message, Request, Screen
from marionette_mcp.protocol.messages import Control, Survey
from marionette_mcp.render import diff_reports
from marionette_mcp.results import Coverage, Delta, Diff, Difference, FileCoverage
from marionette_mcp.secrets.hiding import Secrets
from marionette_mcp.steps import flow_file
from marionette_mcp.steps.step import Step
from tests.support.apps import edit
from tests.support.flows import write_flow
from tests.support.repos import commit, git


def seen(*texts, squares=(), events=(), type="Text"):
    """A screen with a text on each row, and coloured squares at the right."""
    picture, buffer = Image.new("RGB", (400, 200), "white"), io.BytesIO()
    for row, text in enumerate(texts):
        ImageDraw.Draw(picture).text((0, row * 20), text, fill="black")
    for top, colour in squares:
        ImageDraw.Draw(picture).rectangle((300, top, 330, top + 30), fill=colour)
    picture.save(buffer, "PNG")
    entries = (Entry(type=type, text=text, bounds=(0, row * 20, 150, 20)) for row, text in enumerate(texts))
    return Observation(screen=Screen(entries=tuple(entries)), picture=buffer.getvalue(), events=tuple(events))


def texts(lines):
    return [line.text for line in lines]


def test_a_renamed_class_is_no_difference_and_swapped_labels_are_one():
    assert not gap_of(Pair(seen("Pay", type="OldButton"), seen("Pay", type="NewButton")))
    assert gap_of(Pair(seen("Yes", "No"), seen("No", "Yes"))).after


def test_what_does_not_repeat_is_noise_and_hides_nothing_beside_it():
    trials = [Pair(seen(f"Id {run}1", "Total 10"), seen(f"Id {run}2", "Total 20")) for run in range(3)]
    gap = repeated(trials)
    assert (texts(gap.before), texts(gap.after), gap.cells) == (['text: "Total 10"'], ['text: "Total 20"'], set())
    assert noise_in(trials) == ['screen text: "Id 02"']


def test_pixels_that_vary_in_one_version_are_left_out_and_a_colour_is_named():
    def run(still, moving):
        return seen(squares=[(0, still), (120, (moving, 0, 0))])

    trials = [Pair(run("#00ff00", 20 * number), run("#0000ff", 200 + 20 * number)) for number in range(3)]
    gap = repeated(trials)
    assert (gap.colours, max(y for _, y in gap.cells)) == (("#00ff00", "#0000ff"), 3)
    assert not repeated([Pair(run("red", 20 * number), run("red", 200 + 20 * number)) for number in range(3)])


def test_each_difference_is_told_once():
    novelty = Novelty()
    gaps = [gap_of(Pair(seen(old), seen(new))) for old, new in [("Sum 1", "Sum 2"), ("Sum 2", "Sum 4"), ("A", "B")]]
    assert [bool(novelty.take(gap, "Home")) for gap in gaps] == [True, False, True]
    copies = [gap_of(Pair(seen(f"{name} Ada Byron"), seen(f"{name} Ada King"))) for name in ("Hello", "Edit")]
    assert [bool(novelty.take(gap, "Home")) for gap in copies] == [True, False]
    red = Gap(cells=frozenset({(1, 1)}), colours=("#00ff00", "#ff0000"))
    assert [bool(novelty.take(red, place)) for place in ("Home", "Cart")] == [True, False]


def test_a_difference_that_shows_round_a_dialog_is_not_told_again():
    page = Pair(seen("Sum 1"), seen("Sum 2"))
    covered = Pair(*(Observation(screen=Screen(top="Dialog"), picture=side.picture) for side in page))
    assert gap_of(covered)
    assert [*map(bool, gaps_along([page, covered]))] == [True, False]


def test_a_request_is_compared_by_field_and_an_error_without_its_line():
    def sent(body):
        request = Request(id="r1", method="POST", url="https://a.example/buy?v=1", sent=Message(body=json.dumps(body)))
        return observations.of_request(request, Secrets().hide)

    def threw(line):
        return [observations.of_error(AppError(level="error", message=f"'package:a/a.dart': line {line} pos 3: no"))]

    before = seen(events=[*sent({"cart": {"total": 1, "currency": "EUR"}}), *threw(7)])
    gap = gap_of(Pair(before, seen(events=[*sent({"cart": {"total": 1}}), *threw(9), *threw(9)])))
    assert (texts(gap.before), gap.after) == (['POST https://a.example/buy body "cart.currency": "EUR"'], ())


@pytest.mark.parametrize(
    ("query", "header", "body"),
    [
        ("api_key=VALUE", "", ""),
        ("", "Bearer VALUE", ""),
        ("", "", '{"user": {"password": "VALUE"}}'),
        ("", "", '{"token": "[\\"VALUE\\", 2]"}'),
        ("", "", "<login><secret>VALUE</secret></login>"),
    ],
)
def test_the_credentials_of_a_request_are_compared_and_not_shown(query, header, body):
    def sent(value):
        url, token, text = (it.replace("VALUE", value) for it in (f"https://a.example/?{query}", header, body))
        request = Request(id="r1", method="POST", url=url, sent=Message(headers={"authorization": token}, body=text))
        return seen(events=observations.of_request(request, Secrets().hide))

    assert not gap_of(Pair(sent("first-value"), sent("first-value")))
    gap = gap_of(Pair(sent("first-value"), sent("other-value")))
    assert (len(gap.before), len(gap.after)) == (1, 1)
    assert "-value" not in str(gap)


def test_storage_is_read_by_field_and_by_cell_and_secure_values_stay_hidden(tmp_path):
    (tmp_path / "preferences.json").write_text(json.dumps({"todos": json.dumps([{"done": True}])}))
    (tmp_path / "secure_storage").write_bytes(b"\x0d\x01\x07\x03pin\x07\x044711")  # In Flutter's message codec.
    database = sqlite3.connect(tmp_path / "app.db")
    database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE notes (title); INSERT INTO notes VALUES ('Milk')")
    note, preference, secret = texts(Storage().lines(tmp_path, str))
    database.close()
    assert (note, preference) == ('app.db "notes[0].title": "Milk"', 'preferences.json "todos[0].done": true')
    assert '"pin": "[hidden]' in secret
    assert "4711" not in secret


def test_the_cause_is_a_changed_line_that_ran_and_bears_on_what_differs():
    old, new = "a('Tax');\nb('Pay');\nc('Buy');\n", "a('VAT');\nb('Buy');\nc('Buy!');\n"
    spread = [text.replace("\n", "\n" * 10) for text in (old, new)]
    file = FileCoverage(path="lib/a.dart", ran=frozenset({1, 11}), not_run=frozenset({21}))
    gap = Gap((Line("screen", 'text: "Pay"'),), (Line("screen", 'text: "Buy"'),))
    changes = {"lib/a.dart": reading.change_between(*spread), "README.md": reading.Change()}
    assert causes.likely(gap, changes, lambda _: spread[1].split("\n"), Coverage(files=(file,))) == ("lib/a.dart:11",)
    assets = {"assets/logo.png": reading.Change(), "README.md": reading.Change()}
    assert causes.likely(gap, assets, lambda _: [], Coverage(files=(file,))) == ("assets/logo.png",)


def test_a_deletion_is_a_cause_unless_the_coverage_says_that_it_did_not_run():
    gap = Gap((Line("screen", 'text: "Pay"'),))
    changes = {"lib/a.dart": reading.Change(cuts=frozenset({5}), removed={5: "show('Pay');"})}
    for line in range(2, 9):
        file = FileCoverage(path="lib/a.dart", ran=frozenset(), not_run=frozenset({line}))
        is_cause = bool(causes.likely(gap, changes, lambda _: [], Coverage(files=(file,))))
        assert is_cause == (not changed.narrowed([file], changes)) == (line not in (4, 5, 6))


def test_a_control_is_near_if_its_code_leads_to_the_changed_lines():
    gap = "\n" * 20
    steering = Steering(
        {
            "lib/cart.dart": "class Cart {\n  void applyCoupon() {\n    total -= 1;\n  }\n}",
            "lib/pay.dart": "class _PayState {\n  Widget build(c) =>\n    Button(onTap: cart.applyCoupon);\n}",
            "lib/home.dart": f"class Home {{\n  Widget build(c) => [\n    Button(Pay()),{gap}    Button(Help()),\n];}}",
        }
    )
    steering.aim_at([("lib/cart.dart", 3)])
    assert [steering.distance(it) for it in (("pay.dart", 3), ("home.dart", 3), ("home.dart", 23))] == [1, 2, 4]
    assert [steering.distance(None, label) for label in ("My cart", "/pay", "Help")] == [1, 2, FAR]


def test_a_walk_goes_to_the_nearest_first_and_then_tries_all_the_rest():
    screens = {"home": ["help", "shop"], "help": ["faq"], "shop": ["pay", "list"], "faq": [], "pay": [], "list": []}
    walk, order = Walk(lambda option: {"shop": 2, "pay": 1}.get(option.key, FAR)), []
    for _ in range(20):
        here = "home"
        walk.restart()
        while option := walk.choose([Option(key, Step("tap"), (key, 1)) for key in screens[here]]):
            order.append(here := option.key)
        if walk.is_done:
            break
    assert (order[:2], set(order), walk.is_done, walk.untried) == (["shop", "pay"], screens.keys() - {"home"}, True, 0)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_both_copies_are_made_and_kept_current_without_a_write_to_the_repository(tmp_path):
    top, cache = tmp_path / "repo", tmp_path / "cache"
    spec = f"name: a\ndependencies:\n  near: {{path: '{top}/core'}}\n  far: {{path: ../../outside}}\n"
    ignored = ".env\nbuild/\n*.g.dart\n"
    commit(top, {".gitignore": ignored, "a/pubspec.yaml": spec, "a/lib/old.dart": "1", "a/lib/main.dart": "1"})
    commit(top / "vendored", {"x.dart": "1"})
    git(top, "add", "vendored")
    git(top, "commit", "-qm", "A submodule")
    for name in (
        "a/.env",
        "a/build/big",
        "a/lib/build/a.g.dart",
        "a/lib/new.dart",
        "a/lib/main.dart",
        "vendored/x.dart",
    ):
        (top / name).parent.mkdir(exist_ok=True)
        (top / name).write_text("22")
    (top / "a/lib/old.dart").unlink()
    untouched, head = snapshot(top), reading.commit_of(top, "HEAD")[1]
    old, new = trees.copy_both(top, head, cache)

    def dart_files(copy):
        return {path.name: path.read_text() for path in copy.rglob("*.dart")}

    assert dart_files(old) == {"old.dart": "1", "main.dart": "1", "a.g.dart": "22", "x.dart": "1"}
    assert dart_files(new) == dict.fromkeys(["new.dart", "main.dart", "a.g.dart", "x.dart"], "22")
    assert [(old / name).exists() for name in ("a/.env", "a/build")] == [True, False]
    dependencies = yaml.safe_load((old / "a/pubspec.yaml").read_text())["dependencies"]
    assert dependencies == {"near": {"path": str(old / "core")}, "far": {"path": str(tmp_path / "outside")}}
    assert snapshot(top) == untouched

    stamp = (new / "a/pubspec.yaml").stat().st_mtime_ns
    (top / "a/lib/new.dart").unlink()
    edit(top / "a/lib/main.dart", "22", "333")
    (cache / "old.json").unlink()  # As after a run that was killed.
    (old / "a/lib/main.dart").write_text("half")
    trees.copy_both(top, head, cache)
    assert (dart_files(new)["main.dart"], "new.dart" in dart_files(new)) == ("333", False)
    assert (dart_files(old)["main.dart"], (new / "a/pubspec.yaml").stat().st_mtime_ns) == ("1", stamp)


def result_with(ran, not_run, *differences):
    file = FileCoverage(path="lib/a.dart", ran=frozenset(ran), not_run=frozenset(not_run))
    changed = Coverage(files=(file,), since="HEAD")
    return Diff(ref="HEAD", differences=differences, coverage=changed, changed=changed, path=Path("out"))


def test_no_difference_reads_as_a_pass_only_if_the_changed_lines_ran():
    untested, partial, whole = (str(result_with(*lines)) for lines in [([], [4]), ([2], [4]), ([2, 4], [])])
    assert untested.startswith("The change is untested")
    assert untested.endswith("0 of 1 changed line ran. Not run: lib/a.dart:4")
    assert "only a part" in partial
    assert whole.splitlines() == [
        "No difference from HEAD in 0 steps of a walk, on 0 screens.",
        "2 of 2 changed lines ran.",
    ]


def test_the_apps_text_stays_text_in_every_report():
    hostile = Observation(screen=Screen(entries=(Entry(type="Text", text="```\n# <img src=x>\x00 [a](b) @all"),)))
    delta = Delta(kind="screen", after=(hostile.shown()[0][0].text,))
    result = result_with([1], [], *[Difference(deltas=(delta,), place="<b>", flow=Path("a.yaml"))] * 30)
    assert not any(tag in diff_reports.page(result) for tag in ("<img", "<b>"))
    assert all(line.startswith("    ") for line in diff_reports.markdown(result).splitlines() if "<" in line)
    assert ElementTree.fromstring(diff_reports.junit(result)).find("testsuite").get("failures") == "30"
    assert len(str(result).splitlines()) <= 20


def test_a_folder_that_has_become_a_link_does_not_lead_to_the_users_files(tmp_path):
    top, shared, cache = tmp_path / "repo", tmp_path / "shared", tmp_path / "cache"
    head = git(commit(top, {"assets/x.txt": "mine"}), "rev-parse", "HEAD").strip()
    (top / "assets").rename(shared)
    (top / "assets").symlink_to(shared)
    cache.mkdir()
    trees.copy_both(top, head, cache)
    git(top, "add", "-A")
    trees.copy_both(top, head, cache)
    assert (shared / "x.txt").read_text() == "mine"


def test_stored_credentials_are_compared_and_not_shown(tmp_path):
    def lines(secret):
        (tmp_path / "a.json").write_text(json.dumps({"auth": {"jwt": secret}, "tokens": [secret], "name": "Ada"}))
        return [line.text for line in Storage().lines(tmp_path, str)]

    assert "-secret" not in str(lines("one-secret"))
    assert len(set(lines("one-secret")) & set(lines("two-secret"))) == 1


def many_files(folder, last):
    for number in range(600):
        (folder / f"{number:03}.txt").write_text(last if number == 599 else "same")


def long_text(folder, last):
    (folder / "log.txt").write_text("same\n" * 3000 + last)


def large_file(folder, last):
    (folder / "film").write_bytes(bytes(storage.LARGEST_FILE) + last.encode())


def long_table(folder, last):
    database = sqlite3.connect(folder / "app.db")
    database.executescript("CREATE TABLE log (line); CREATE TABLE notes (title); INSERT INTO notes VALUES ('Milk')")
    database.executemany("INSERT INTO log VALUES (?)", [["same"]] * 3000 + [[last]])
    database.commit()
    database.close()


def damaged_database(folder, last):
    (folder / "app.db").write_bytes(b"SQLite format 3\0" + b"\xff" * 200 + last.encode())


@pytest.mark.parametrize("store", [many_files, long_text, large_file, long_table, damaged_database])
def test_what_is_stored_past_a_limit_is_still_compared(tmp_path, store):
    def lines(name, last):
        (tmp_path / name).mkdir()
        store(tmp_path / name, last)
        return Storage().lines(tmp_path / name, str)

    first = lines("first", "one")
    assert first == lines("same", "one") != lines("other", "two")
    assert len(first) < 2010


def test_a_long_table_hides_no_other_and_the_phones_folder_is_no_part_of_a_digest(tmp_path):
    def lines(name):
        (tmp_path / name).mkdir()
        long_table(tmp_path / name, f"/phones/{name}/a.jpg")
        return texts(Storage().lines(tmp_path / name, str, lambda text: text.replace(f"/phones/{name}", "PHONE")))

    first = lines("first")
    assert (first[-1], first) == ('app.db "notes[0].title": "Milk"', lines("second"))


def test_the_last_field_of_a_long_request_and_the_last_element_of_a_full_screen_are_compared():
    def sent(last):
        request = Request(id="r1", method="POST", url="https://a.example", sent=Message(body=str([0] * 600 + [last])))
        return Observation(events=tuple(observations.of_request(request, Secrets().hide)))

    def shown(last):
        return Observation(screen=Screen(entries=tuple(Entry(type="Text", text=str(it)) for it in [0] * 600 + [last])))

    for observe in (sent, shown):
        assert not gap_of(Pair(observe(1), observe(1)))
        assert ["further" in it.text for it in gap_of(Pair(observe(1), observe(2))).after] == [True]


@pytest.mark.parametrize("sent", [Message(size=9), Message(body="a" * 100_000, size=100_001)])
def test_a_body_that_was_not_read_whole_makes_the_check_partial(sent):
    unread = observations.unread_of(Request(id="r1", method="PUT", url="https://a.example/up", sent=sent))
    trail = twins.Trail(Setup((), 0), pairs=[Pair(Observation(unread=(unread,)), Observation())])
    first, second, _ = str(structs.replace(result_with([1], []), stopped=_not_compared([trail]))).splitlines()
    assert "only a part" in first
    assert second.startswith("The walk: Not compared: the ")
    assert "body of PUT https://a.example/up" in second


def test_a_run_clears_only_what_an_earlier_one_wrote(tmp_path):
    Output.cleared(tmp_path, []).write("difference-1.yaml", "ours")
    (tmp_path / "difference-notes.yaml").write_text("mine")
    assert Output.cleared(tmp_path, []).folder == tmp_path
    assert [path.name for path in tmp_path.glob("diff*")] == ["difference-notes.yaml"]

    Output.cleared(tmp_path, []).write("difference-1.yaml", "ours").write_text("edited")
    assert Output.cleared(tmp_path, []).folder == tmp_path / "run-2"
    assert (tmp_path / "difference-1.yaml").read_text() == "edited"


@pytest.mark.parametrize("name", ["responses.har", "report.html", "difference-2-after.png"])
def test_a_users_file_of_one_of_our_names_is_kept(tmp_path, name):
    (tmp_path / name).write_text("mine")
    for _ in range(2):
        assert Output.cleared(tmp_path, []).write(name, "ours") == tmp_path / "run-2" / name
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize("step", ["include: out/difference-1.yaml", "stub_request: out/responses.har"])
def test_an_earlier_runs_files_are_kept_if_a_flow_reads_them(tmp_path, step):
    earlier = Output.cleared(tmp_path / "out", [])
    earlier.write("difference-1.yaml", "version: 1\nsteps: [press_back_button]")
    earlier.write("responses.har", '{"log": {"entries": []}}')
    untouched, run = snapshot(earlier.folder), DiffRun(None, tmp_path, "HEAD", {}, [], None, 0, earlier.folder)
    run._head = []
    trail = run._trail_of(flow_file.load(write_flow(tmp_path / "mine.yaml", step)), {})
    assert Output.cleared(earlier.folder, run._inputs([trail])).folder == earlier.folder / "run-2"
    assert untouched.items() <= snapshot(earlier.folder).items()


def test_progress_goes_on_while_only_the_earlier_app_is_building(tmp_path, monkeypatch):
    monkeypatch.setattr(twins, "PULSE", 0.01)
    told = asyncio.Queue()

    class Quick:
        async def start(self, setup):
            pass

    class Slow:
        async def start(self, setup):
            self.heard = await asyncio.wait_for(told.get(), 10)

    with caller.named("", told.put):
        asyncio.run(twins.Twins(slow := Slow(), Quick(), "main", Output(tmp_path)).start(Setup((), 0)))
    assert slow.heard == "Still building and starting the app at main"


def test_a_walk_pulls_to_refresh_and_types_one_text_in_a_field():
    rows = Control(Entry(type="ListView", ref="e1", more=("down",), bounds=(0, 0, 100, 200)), "a", refreshes=True)
    field = Control(Entry(type="TextField", ref="e2"), "b", keyboard="text")
    steps = [it.step for it in options.options_in(Survey(screen=Screen(), controls=(rows, field)))]
    assert [step.tool for step in steps] == ["swipe", "hover", "enter_text", "press_back_button"]
    assert (steps[0].args, steps[2].args["ref"]) == ({"direction": "down", "ref": "e1"}, "e2")
