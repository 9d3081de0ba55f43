"""The checks in `app/checks` use each package as an app does. These tests run them, and read the replies."""

import pytest

from tests.plugins import project as checks_app
from tests.support.agent import Agent
from tests.support.apps import flutter, marionette

pytestmark = pytest.mark.timeout(1200)
needs = pytest.mark.packages
PACKAGES = sorted({file.name.partition(".")[0] for file in (checks_app.APP / "checks").glob("*.dart")})
TOLD = {
    "app_settings": 'The app opened "Settings: wifi" (simulated).',
    "firebase_auth": 'An email would have been sent: "password reset, to bob@example.com" (simulated).',
    "flutter_inappwebview": "Web view (placeholder): https://example.com/login",
    "flutter_local_notifications": 'The app showed the notification "Tea · It is ready (id 1)" (simulated).',
    "fluttertoast": 'The app showed the toast "Saved" (simulated).',
    "google_maps_flutter": "Map (placeholder)",
    "in_app_purchase": 'The app bought "pro" (simulated).',
    "in_app_review": "The app asked for a review in the store (simulated).",
    "open_filex": 'The app opened "report.txt" (simulated).',
    "share_plus": 'The app shared "A pear" (simulated).',
    "url_launcher": 'The app opened "https://example.com/help" (simulated).',
    "video_player": "Video (placeholder): https://example.com/film.mp4",
    "webview_flutter": "Web view (placeholder): https://example.com/login",
}
AT_START = {
    "cloud_firestore": "Ann 2026-01-02 03:04:05.000Z",
    "firebase_auth": "ann ann@example.com admin=true",
    "firebase_messaging": "Sale offers",
    "flutter_local_notifications": "task/7",
    "google_sign_in": "ann@example.com",
    "quick_actions": "compose",
    "receive_sharing_intent": "a recipe",
}


@pytest.mark.parametrize("package", PACKAGES)
def test_the_package_works(phone, package):
    assert package in phone.greeting.line("Simulated:")
    if package.endswith("_http"):
        phone.agent.stub_request(url="https://example.com/native", body="stubbed")
    answer = phone.run(package)
    assert answer.result == "passed", answer
    assert "Exception" not in answer, answer
    if package in TOLD:
        assert TOLD[package] in f"{answer}\n{phone.agent.screen()}"


@pytest.mark.parametrize("package", AT_START)
def test_an_event_in_before_is_there_when_main_runs(phone, package):
    assert f"{package} began with {AT_START[package]}" in phone.first_screen


@needs("firebase_auth")
def test_an_account_is_signed_in_from_outside_and_lasts_over_a_restart(phone):
    phone.run("firebase_auth listen")
    assert "user cy" in phone.send("firebase_auth", "signIn", {"uid": "cy", "email": "Cy@example.com"})
    phone.agent.hot_restart()
    phone.agent.wait_for(text="*firebase_auth began with cy cy@example.com*", timeout=60)
    phone.run("firebase_auth listen")
    assert "user null" in phone.send("firebase_auth", "signOut", {})


@needs("cloud_firestore")
def test_a_listener_hears_of_a_seeded_document(phone):
    phone.run("cloud_firestore listen")
    assert "news [b, a]" in phone.send("cloud_firestore", "set", {"news/a": {"rank": 2}, "news/b": {"rank": 1}})
    assert "news [a]" in phone.send("cloud_firestore", "set", {"news/b": None})


@needs("cloud_firestore")
def test_a_worker_has_the_same_documents(phone):
    assert phone.run("cloud_firestore worker").result == "a worker"


@pytest.mark.parametrize(
    ("package", "method", "event", "why"),
    [
        ("cloud_firestore", "set", {"news": {}}, '"news" is not the path of a document'),
        ("firebase_auth", "signIn", {"mail": "a@b.c"}, 'it has no field "mail". Its fields are: uid, email'),
        ("firebase_auth", "signIn", {"email": "ann"}, "invalid-email"),
        ("flutter_local_notifications", "tap", {"id": 99}, "notification is shown"),
        ("in_app_purchase", "addProduct", {"id": "a", "price": "1"}, "price must be a number"),
    ],
)
def test_an_event_that_makes_no_sense_is_refused(phone, package, method, event, why):
    assert why in phone.agent.fails("stub_plugin", channel=package, method=method, event=event)


@pytest.mark.parametrize(
    ("package", "code", "result"),
    [
        ("cloud_firestore", "permission-denied", " ".join(["permission-denied"] * 5)),
        ("firebase_auth", "too-many-requests", "too-many-requests too-many-requests"),
        ("firebase_remote_config", "throttled", "throttled"),
        ("google_sign_in", "sign_in_canceled", "canceled"),
        ("in_app_purchase", "canceled", "PurchaseStatus.canceled"),
    ],
)
def test_a_stubbed_error_arrives_as_the_package_would_give_it(phone, package, code, result):
    assert phone.failing(package, code, f"{package} failing") == result


@needs("flutter_local_notifications")
def test_a_scheduled_notification_follows_the_clock_and_is_tapped(phone):
    phone.agent.set_clock(time="2030-01-01T08:00", zone="Europe/Berlin")
    scheduled = phone.run("flutter_local_notifications schedule")
    assert 'scheduled the notification "Pills · Take one (id 2, 2030-01-01 09:00, daily)"' in scheduled
    assert "Pills" not in phone.agent.set_clock(advance=30 * 60_000)
    assert 'showed the notification "Pills · Take one (id 2)"' in phone.agent.set_clock(advance=31 * 60_000)
    assert "tapped 2 pills" in phone.send("flutter_local_notifications", "tap", {"text": "Pills"})
    phone.agent.hot_restart()
    assert "showed the notification" in phone.agent.set_clock(advance=24 * 3600_000)
    phone.agent.set_clock(reset=True)


@needs("flutter_timezone")
def test_the_zone_is_that_of_the_clock(phone):
    phone.agent.set_clock(zone="Asia/Tokyo")
    assert phone.run("flutter_timezone name").result == "Asia/Tokyo"
    phone.agent.set_clock(reset=True)


@needs("firebase_messaging")
def test_a_push_message_arrives(phone):
    phone.run("firebase_messaging listen")
    assert "message Hello" in phone.send("firebase_messaging", "receive", {"title": "Hello"})
    assert "opened inbox" in phone.send("firebase_messaging", "tap", {"data": {"page": "inbox"}})


@pytest.mark.parametrize("package", ["just_audio", "audioplayers"])
def test_a_track_ends_when_its_minute_has_passed(phone, package):
    phone.run(f"{package} play")
    assert f"{package} ended" in phone.agent.set_clock(advance=61_000)
    phone.agent.set_clock(reset=True)


@needs("in_app_purchase")
def test_a_product_and_a_purchase_are_seeded(phone):
    phone.send("in_app_purchase", "addProduct", {"id": "gold", "title": "Gold", "price": 4.5, "currency": "EUR"})
    phone.send("in_app_purchase", "own", {"id": "gold"})
    assert phone.run("in_app_purchase gold").result == "Gold €4.50 PurchaseStatus.restored"


@pytest.mark.parametrize("package", ["webview_flutter", "flutter_inappwebview"])
def test_a_page_navigates_unless_the_app_objects(phone, package):
    phone.run(package)
    assert "redirected to shop://done?code=1" in phone.send(f"marionette/{package}", "navigate", "shop://done?code=1")
    assert "(placeholder): https://example.com/login" in phone.agent.screen()
    phone.send(f"marionette/{package}", "navigate", "https://example.com/next")
    phone.agent.wait_for(text="*(placeholder): https://example.com/next")


@needs("app_links")
def test_a_link_arrives(phone):
    phone.run("app_links")
    assert "link shop://pears" in phone.agent.open_link(url="shop://pears")


@needs("device_info_plus")
def test_a_change_of_model_says_that_a_restart_is_needed(phone):
    assert "until hot_restart" in phone.agent.set_display(model="ipad")
    phone.agent.hot_restart()
    assert phone.run("device_info_plus model").result == "iPad"
    phone.agent.set_display(model=phone.model)
    phone.agent.hot_restart()


@needs("firebase_auth", "cloud_firestore")
def test_seeds_are_part_of_a_saved_state_and_a_bad_one_stops_the_launch(checks_project):
    def seed(package, method, event):
        return {"stub_plugin": {"channel": package, "method": method, "event": event}}

    account = {"uid": "eve", "email": "eve@example.com", "password": "open sesame"}
    document = {"name": "Eve", "joined": {"$timestamp": "2026-01-02T00:00:00Z"}}
    (checks_project / "eve.state").unlink(missing_ok=True)
    with Agent(cwd=checks_project) as agent:
        refused = agent.fails("launch", before=[seed("cloud_firestore", "set", {"users": {}})])
        assert 'Not sent before main: cloud_firestore set: "users" is not the path of a document' in refused
        agent.launch(
            before=[seed("firebase_auth", "signIn", account), seed("cloud_firestore", "set", {"users/ann": document})]
        )
        agent.save_state(path="eve.state")
        started = agent.launch(state="eve.state")
    assert "firebase_auth began with eve" in started
    assert "cloud_firestore began with Eve" in started


@needs("firebase_auth", "cloud_firestore", "flutter_local_notifications")
def test_an_exported_test_has_the_plugins_and_their_seeds(checks_project, pytestconfig):
    present = checks_app.check_files(pytestconfig.option.packages)
    stateful = ["firebase_auth", "cloud_firestore", "google_sign_in", "in_app_purchase", "flutter_local_notifications"]
    steps = [
        "set_display: {model: iphone}",
        "stub_plugin: {channel: firebase_auth, method: signIn, event: {uid: dee, email: dee@example.com}}",
        "wait_for: '*firebase_auth began with dee*'",
    ]
    for package in filter(present.__contains__, stateful):
        steps += [f"enter_text: {{key: check, input: {package}}}", "tap: Run", "wait_for: 'Result: passed'"]
    steps += [
        "enter_text: {key: check, input: flutter_local_notifications schedule}",
        "tap: Run",
        "set_clock: {advance: 86400000}",
        "stub_plugin: {channel: flutter_local_notifications, method: tap, event: {text: Pills}}",
        "wait_for: tapped 2 pills",
    ]
    (checks_project / "seeded.yaml").write_text("version: 1\nsteps:\n" + "".join(f"  - {step}\n" for step in steps))
    (checks_project / "test/seeded_test.dart").unlink(missing_ok=True)
    marionette("export", "seeded.yaml", cwd=checks_project)
    run = flutter("test", "test/seeded_test.dart", cwd=checks_project)
    assert run.returncode == 0, run.stdout + run.stderr
