"""What is known of popular packages: where their code is, and how they keep their state."""

import asyncio
import json

import pytest

from marionette_mcp.flutter import icons
from marionette_mcp.flutter.project import Project
from marionette_mcp.protocol import state
from marionette_mcp.vmservice.fields import Fields
from tests.support.apps import flutter_root

NULL = {"type": "@Instance", "kind": "Null", "valueAsString": "null"}


class Heap:
    """Objects as a VM describes them."""

    def __init__(self):
        self._objects = []
        self.fields = Fields(self, "isolate", lambda name: False, lambda text: text)

    def new(self, name, library, fields):
        kind = {"name": name, "library": {"uri": library}}
        members = [{"decl": {"name": key, "owner": kind}, "value": self._ref(value)} for key, value in fields.items()]
        ref = {"type": "@Instance", "kind": "PlainInstance", "id": len(self._objects), "class": kind}
        self._objects.append(ref | {"fields": members})
        return ref

    def list(self, *elements):
        self._objects.append({"elements": elements})
        return len(self._objects) - 1

    def _ref(self, value):
        if isinstance(value, str):
            return {"type": "@Instance", "kind": "String", "valueAsString": value}
        if value and "id" not in value:
            return self.new("Part", "package:riverpod/src/framework.dart", value)
        return value or NULL

    async def call(self, method, params):
        return self._objects[params["objectId"]]


@pytest.mark.parametrize(
    ("value", "fails", "is_loading", "expected"),
    [
        ("tea", False, False, '"tea"'),
        ("tea", True, False, 'error: _Exception(message: "offline"), last value: "tea"'),
        ("tea", False, True, 'loading, last value: "tea"'),
        (None, True, True, 'loading, error: _Exception(message: "offline")'),
    ],
)
def test_a_riverpod_3_provider_shows_more_than_its_last_value(value, fails, is_loading, expected):
    heap = Heap()
    held = {
        "_value": {"$1": value} if value else None,
        "_error": {"err": heap.new("_Exception", "dart:core", {"message": "offline"})} if fails else None,
        "_loading": {"progress": None} if is_loading else None,
    }
    element = heap.new("ProviderElement", "package:riverpod/src/framework.dart", {"_value": held})
    assert asyncio.run(state.riverpod_state(heap.fields, element)) == expected


def test_the_design_libraries_provide_nothing_of_the_authors():
    heap = Heap()
    element = heap.new("InheritedElement", "package:flutter/src/widgets/framework.dart", {})
    holders = heap.list(
        *(heap.new("_InheritedTheme", "package:material_ui/src/theme.dart", {}), element),
        *(heap.new("InheritedCupertinoTheme", "package:cupertino_ui/src/theme.dart", {}), element),
        *(heap.new("Basket", "package:shop/basket.dart", {}), element),
    )
    assert [held.text for held in asyncio.run(state.held_by(None, heap.fields, holders))] == ["Basket"]


def test_an_error_is_not_blamed_on_a_design_library():
    stack = "#0 a (package:material_ui/src/ink_well.dart:9:1)\n#1 b (package:charts/bar.dart:4:1)"
    assert Project("", None, None, name="shop").blame(stack) == "package:charts/bar.dart:4"


def test_icons_are_named_by_the_apps_material_ui_and_then_by_flutter(tmp_path):
    (tmp_path / "ui/lib/src").mkdir(parents=True)
    (tmp_path / "ui/lib/src/icons.dart").write_text("static const IconData teapot = IconData(0xf7fff);")
    (tmp_path / ".dart_tool").mkdir()
    packages = [{"name": "material_ui", "rootUri": "../ui"}]
    (tmp_path / ".dart_tool/package_config.json").write_text(json.dumps({"packages": packages}))
    project = Project("", tmp_path, flutter_root())
    assert icons.name_of(project, "MaterialIcons", "\U000f7fff") == "teapot"
    assert icons.name_of(project, "MaterialIcons", "\ue047") == "add"
