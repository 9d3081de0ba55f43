"""The phones that a display can be, and what a display's settings come to."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from marionette_mcp.errors import BadInput
from marionette_mcp.text import Json

ModelName = Literal["iphone", "iphone_se", "pixel", "ipad"]
PlatformName = Literal["android", "ios", "macos", "windows", "linux"]
Orientation = Literal["portrait", "landscape"]


class Pose(NamedTuple):
    """In logical pixels: the unsafe edges from the left round to the bottom, and the keyboard's height."""

    padding: tuple[int, int, int, int]
    keyboard: int


class Model(NamedTuple):
    size: tuple[int, int]
    ratio: float
    platform: str
    portrait: Pose
    landscape: Pose


MODELS = {
    "iphone": Model((393, 852), 3, "ios", Pose((0, 59, 0, 34), 336), Pose((59, 0, 59, 21), 208)),
    "iphone_se": Model((375, 667), 2, "ios", Pose((0, 20, 0, 0), 260), Pose((0, 0, 0, 0), 200)),
    "pixel": Model((412, 915), 2.625, "android", Pose((0, 48, 0, 24), 312), Pose((48, 24, 0, 24), 224)),
    "ipad": Model((820, 1180), 2, "ios", Pose((0, 24, 0, 20), 340), Pose((0, 24, 0, 20), 424)),
}
PRESETS = {"phone": (390, 844), "small_phone": (320, 568), "tablet": (820, 1180), "desktop": (1440, 900)}
SIDES = range(100, 4001)
# Among the arguments that are in force, it marks a model that nobody asked for.
IS_DEFAULT = "is_default"


def default_for(root: Path) -> str | None:
    """The model of a headless app that is given none, by the project's platform folders."""
    return "pixel" if (root / "android").is_dir() else "iphone" if (root / "ios").is_dir() else None


def parse_size(text: str) -> tuple[int, int]:
    name = text.strip().lower().replace("-", "_")
    if name in PRESETS:
        return PRESETS[name]
    sides = re.fullmatch(r"(\d{1,5})\s*[x×]\s*(\d{1,5})", name)
    if not sides or int(sides[1]) not in SIDES or int(sides[2]) not in SIDES:
        model = f" For {name}, pass it as model." if name in MODELS else ""
        raise BadInput(f"size must be {', '.join(PRESETS)} or WIDTHxHEIGHT, each side from 100 to 4000.{model}")
    return int(sides[1]), int(sides[2])


def parse_locale(text: str) -> tuple[str, str, str]:
    """Its language, country and script."""
    parts = re.fullmatch(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?", text.strip().lower(), re.ASCII)
    if not parts:
        raise BadInput("locale must be a language tag such as de, pt-BR or zh-Hans-CN.")
    return parts[1], (parts[3] or "").upper(), (parts[2] or "").capitalize()


def merged(before: Json, args: Json) -> Json:
    """The arguments of `set_display` that are in force after these. A model and a size replace each other."""
    replaced = {"size", "model", "orientation", IS_DEFAULT} if args.keys() & {"size", "model"} else set()
    replaced |= {"platform"} if "model" in args else set()
    kept = {} if args.get("reset") else {name: value for name, value in before.items() if name not in replaced}
    return kept | {name: value for name, value in args.items() if name != "reset"}


def is_phone_like(args: Json) -> bool:
    return bool(args.keys() & {"model", "platform", "orientation"})


def locked_to(args: Json, size: tuple[int, int]) -> Orientation | None:
    """The orientation that the app keeps, if it is shown at `size` although `args` hold the phone the other way."""
    held = args.get("orientation", "portrait" if "model" in args else None)
    shown: Orientation = "landscape" if size[0] > size[1] else "portrait"
    return shown if held not in (None, shown) and size[0] != size[1] else None


def resolved(args: Json) -> Json:
    """What the code in the app takes. Its `model` holds what is more than a view's metrics."""
    wanted: Json = {name: args[name] for name in ("text_scale", "brightness", "orientation") if name in args}
    hardware = {}
    if "locale" in args:
        wanted["locale"] = parse_locale(args["locale"])
    if "size" in args:
        wanted["size"] = parse_size(args["size"])
    if model := MODELS.get(args.get("model", "")):
        pose, turned = model.portrait, model.landscape
        if args.get("orientation") == "landscape":
            pose, turned = turned, pose
        # An app that does not allow the way in which the phone is held gets the `turned` pose.
        wanted |= {"size": model.size, "ratio": model.ratio, "padding": pose.padding, "turned": turned.padding}
        hardware = {"platform": model.platform, "keyboard": pose.keyboard, "turned": turned.keyboard}
    if hardware := hardware | ({"platform": args["platform"]} if "platform" in args else {}):
        wanted["model"] = hardware
    return wanted
