"""What is read from a project's files about its start, and when a start counts as stalled. No app runs."""

import json

import pytest

from marionette_mcp import render
from marionette_mcp.flows.replay import start_of
from marionette_mcp.flutter import lacks
from marionette_mcp.flutter.plugins import Plugins
from marionette_mcp.flutter.project import Project
from marionette_mcp.phone import entry, models, stalls
from marionette_mcp.results import Effects
from marionette_mcp.steps import flow_file
from marionette_mcp.steps.step import Step, changes_of, default_model

PROJECT = Project("", None, None, name="shop")
IN_MAIN = stalls.Wait("Vault.open (package:vault/vault.dart:9:5)\nmain (package:shop/main.dart:20:3)", True)
BESIDE = stalls.Wait("poll (package:shop/sync.dart:4:3)", False)


def project(folder, files):
    for name, text in {"pubspec.yaml": "name: shop", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    ("missing", "step"),
    [
        ("lib/user.freezed.dart", "dart run build_runner build"),
        ("lib/i18n/strings.g.dart", "dart run slang"),
        ("lib/firebase_options.dart", "flutterfire configure"),
        ("lib/l10n/app_localizations.dart", "flutter gen-l10n"),
        ("lib/keys.dart", "Copy keys_sample.dart to it"),
        ("lib/other.dart", "README"),
    ],
)
def test_a_missing_source_is_named_with_what_makes_it(tmp_path, missing, step):
    pubspec = "name: shop\ndev_dependencies: {build_runner: any, slang: any}"
    root = project(tmp_path, {"pubspec.yaml": pubspec, "lib/keys_sample.dart": ""})
    errors = [f"lib/main.dart:1:8: Error when reading '{missing}': No such file", "lib/a.dart:2:1: Type not found."]
    (note,) = lacks.in_sources(root, errors)
    assert f"Missing: {missing}." in str(note)
    assert step in str(note)


def test_a_missing_asset_is_named_with_its_template(tmp_path):
    pubspec = "name: shop\nflutter: {assets: [.env, art/, art/logo.png, packages/a/b.png, {path: data.json}]}"
    root = project(tmp_path, {"pubspec.yaml": pubspec, ".env.example": "", "art/2.0x/logo.png": ""})
    copy, other = map(str, lacks.in_assets(root))
    assert "Missing: .env. Copy .env.example to it" in copy
    assert "Missing: data.json." in other


@pytest.mark.parametrize(
    "gradle",
    [
        "android { productFlavors {\n // old { }\n dev { ndk { } }\n prod { } } buildTypes { release { } } }",
        'android { productFlavors { create("dev") { } create("prod") { } } }',
    ],
)
def test_flavors_are_named_only_to_an_app_that_reads_its_own(tmp_path, gradle):
    root = project(tmp_path, {"android/app/build.gradle": gradle, "lib/main.dart": ""})
    assert lacks.of_flavor(root) == []
    project(root, {"lib/config/env.dart": "final env = appFlavor!;"})
    assert "Pass one as flavor: dev, prod." in str(*lacks.of_flavor(root))
    project(root, {"android/app/build.gradle": "android { buildTypes { release { } } }"})
    assert lacks.of_flavor(root) == []


def test_native_code_that_the_host_lacks_is_named():
    errors = [
        "Invalid argument(s): Failed to load dynamic library 'libisar.so': cannot open shared object file",
        "Invalid argument(s): Couldn't resolve native function 'add' in 'package:sums/sums.dart' : No asset",
        "Bad state: No element",
    ]
    assert [note.name for note in lacks.in_native_code(errors)] == ["libisar.so", "package:sums/sums.dart"]


def test_the_dart_classes_are_those_that_a_phone_would_register_of_plugins_that_we_do_not_simulate(tmp_path):
    def implementation(plugin, more=""):
        section = "android: {pluginClass: Native, dartPluginClass: Impl}"
        return f"{more}\nflutter: {{plugin: {{implements: {plugin}, platforms: {{{section}}}}}}}"

    packages = {
        "cam": "flutter: {plugin: {platforms: {android: {default_package: cam_a}}}}",
        "cam_a": implementation("cam"),
        "cam_b": implementation("cam"),
        "net_android": implementation("net", "dependencies: {jni: any}"),
        "path_provider_android": implementation("path_provider"),
        "sums": "flutter: {plugin: {platforms: {android: {ffiPlugin: true}}}}",
    }
    config = {"packages": [{"name": name, "rootUri": f"../{name}"} for name in packages]}
    files = {f"{name}/pubspec.yaml": f"name: {name}\n{text}" for name, text in packages.items()}
    root = project(tmp_path, {**files, ".dart_tool/package_config.json": json.dumps(config)})
    (chosen,) = entry.unknown_among(Plugins(root).dart_classes())
    assert (chosen.library, chosen.platform) == ("package:cam_a/cam_a.dart", "android")
    assert "sums" not in Plugins(root).on_channels()
    assert entry.plugins_named_in(["cam_a/lib/a.dart:1:1: Type not found."], [chosen], root) == {"cam"}
    assert entry.plugins_named_in(["lib/main.dart:1:1: Type 'Impl' not found."], [chosen], root) == set()
    project(root, {"pubspec.yaml": "name: shop\ndependencies: {cam: any, cam_b: any}"})
    assert [it.package for it in entry.unknown_among(Plugins(root).dart_classes())] == ["cam_b"]


def test_the_default_model_follows_the_folders_and_yields_to_any_choice(tmp_path):
    assert default_model([], tmp_path) is None
    (tmp_path / "ios").mkdir()
    assert default_model([], tmp_path) == "iphone"
    (tmp_path / "android").mkdir()
    dark = Step("set_display", {"brightness": "dark"})
    assert default_model([dark], tmp_path) == "pixel"
    assert changes_of([dark], "pixel")[-1].display["size"] == (412, 915)
    assert default_model([Step("set_display", {"size": "tablet"})], tmp_path) is None
    assert models.IS_DEFAULT not in models.merged(changes_of([], "pixel")[0].display["args"], {"model": "pixel"})
    (tmp_path / "old.yaml").write_text("version: 1\nscreen: 800x600\nsteps:\n- tap: Save\n")
    assert default_model(start_of(flow_file.load(tmp_path / "old.yaml"), []), tmp_path) is None


def test_a_start_has_stalled_when_main_stays_at_one_await_whatever_goes_on_beside_it():
    progress = stalls.Progress(0)
    progress.check(2, [BESIDE], has_thrown=True)
    progress.check(30, [IN_MAIN], has_thrown=True)
    progress.check(58, [IN_MAIN, BESIDE], has_thrown=True)
    with pytest.raises(stalls.Stalled) as stalled:
        progress.check(60, [BESIDE, IN_MAIN], has_thrown=False)
    notes = tuple(stalls.notes_on(stalled.value.waits, PROJECT))
    assert render.starts.stalled(Effects(notes=notes), stalled.value.seconds).splitlines() == [
        "The app has not called runApp, and has stood still for 30 s.",
        "main is waiting at lib/main.dart:20, inside Vault.open (package:vault/vault.dart:9).",
    ]


@pytest.mark.parametrize(("has_thrown", "at"), [(True, 4), (False, 32)])
def test_a_main_that_has_ended_is_given_up_sooner_if_it_threw(has_thrown, at):
    progress = stalls.Progress(0)
    for now in range(2, at, 2):
        progress.check(now, [], has_thrown=has_thrown)
    with pytest.raises(stalls.Stalled):
        progress.check(at, [], has_thrown=has_thrown)
