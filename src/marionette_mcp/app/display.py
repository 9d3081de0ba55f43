"""Changes the screen under a running app, through the hooks that the engine itself calls in `dart:ui`.

They are private, so they are reached by evaluating an expression there. It uses named parameters only: a Flutter
that has changed them fails to compile it, and nothing is touched.
"""

import json
import re
from dataclasses import dataclass

from marionette_mcp.app.app import App
from marionette_mcp.app.evaluation import evaluate, library_id
from marionette_mcp.errors import BadInput, MarionetteError
from marionette_mcp.text import Json

PRESETS = {"phone": (390, 844), "small_phone": (320, 568), "tablet": (820, 1180), "desktop": (1440, 900)}
SIDES = range(100, 4001)

_REMEMBER = """
store.putIfAbsent('view', () => view._viewConfiguration);
store.putIfAbsent('settings', () => json.encode({'textScaleFactor': d.textScaleFactor,
  'alwaysUse24HourFormat': d.alwaysUse24HourFormat, 'platformBrightness': d.platformBrightness.name,
  'brieflyShowPassword': d.brieflyShowPassword,
  'nativeSpellCheckServiceDefined': d.nativeSpellCheckServiceDefined,
  'configurationId': d._configuration.configurationId}));
store.putIfAbsent('locales', () => [for (final l in d.locales) ...[l.languageCode, l.countryCode ?? '',
  l.scriptCode ?? '', '']]);
"""
_RESET = """
d._updateWindowMetrics(view.viewId, store['view'] as _ViewConfiguration);
d._updateUserSettingsData(store['settings'] as String);
d._updateLocales(store['locales'] as List<String>);
store.clear();
"""
# The pixel ratio shrinks as far as needed for the whole screen to fit the real window.
_SIZE = """
final real = store['view'] as _ViewConfiguration;
final ratio = math.min(real.devicePixelRatio, math.min(real.size.width / %(w)d, real.size.height / %(h)d));
final size = Size(%(w)d * ratio, %(h)d * ratio);
d._updateWindowMetrics(view.viewId, _ViewConfiguration(devicePixelRatio: ratio, size: size,
  displayId: real.displayId, viewConstraints: ViewConstraints.tight(size)));
"""
_CONSTRAINTS = ", viewConstraints: ViewConstraints.tight(size)"


@dataclass(frozen=True)
class Display:
    """What to change. None leaves a setting as it is."""

    size: tuple[int, int] | None = None
    text_scale: float | None = None
    brightness: str | None = None
    locale: tuple[str, str, str] | None = None

    @classmethod
    def of(cls, args: Json) -> "Display":
        size, locale = args.get("size"), args.get("locale")
        return cls(
            parse_size(size) if size else None,
            args.get("text_scale"),
            args.get("brightness"),
            _parse_locale(locale) if locale else None,
        )


def parse_size(text: str) -> tuple[int, int]:
    name = text.strip().lower().replace("-", "_")
    if name in PRESETS:
        return PRESETS[name]
    sides = re.fullmatch(r"(\d{1,5})\s*[x×]\s*(\d{1,5})", name)
    if not sides or int(sides[1]) not in SIDES or int(sides[2]) not in SIDES:
        raise BadInput(f"size must be {', '.join(PRESETS)} or WIDTHxHEIGHT, each side from 100 to 4000.")
    return int(sides[1]), int(sides[2])


def _parse_locale(text: str) -> tuple[str, str, str]:
    parts = re.fullmatch(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?", text.strip().lower(), re.ASCII)
    if not parts:
        raise BadInput("locale must be a language tag such as de, pt-BR or zh-Hans-CN.")
    return parts[1], (parts[3] or "").upper(), (parts[2] or "").capitalize()


async def change(app: App, display: Display, *, reset: bool = False, store: str = "real") -> Json:
    """Applies `display`, after going back to the settings remembered under `store` if asked. Returns those in force."""
    if app.link.is_web:
        raise MarionetteError("On the web, change the display in the browser.")
    now = await app.request("display", {"store": store})
    code = _REMEMBER + (_RESET if reset else "")
    if display != Display():
        code += _REMEMBER
    if display.size:
        code += _SIZE % {"w": display.size[0], "h": display.size[1]}
    if display.text_scale or display.brightness:
        scale = f"{display.text_scale!r}" if display.text_scale else "d.textScaleFactor"
        brightness = f"'{display.brightness}'" if display.brightness else "d.platformBrightness.name"
        # Without the platform's configuration id, text is scaled by the factor alone.
        code += f"""d._updateUserSettingsData(json.encode({{...json.decode(store['settings'] as String) as Map,
          'configurationId': null, 'textScaleFactor': {scale}, 'platformBrightness': {brightness}}}));"""
    if display.locale:
        code += f"d._updateLocales(<String>{json.dumps([*display.locale, ''])});"
    expression = f"() {{ final d = PlatformDispatcher.instance; final view = d.view(id: {now['view']})!; {code} }}()"
    ui = await library_id(app, "dart:ui")
    # Older Flutters have no constraints on a view.
    for attempt in (expression, expression.replace(_CONSTRAINTS, "")):
        try:
            await evaluate(app, ui, attempt, {"store": now["store"]})
            break
        except BadInput as error:
            problem = error
    else:
        raise MarionetteError(f"This Flutter's display hooks are not understood, so nothing changed. {problem}")
    return await app.request("display", {"store": store, "changed": True})


def describe(settings: Json) -> str:
    width, height = settings["size"]
    return f"{width}×{height}, text scale {settings['text_scale']:g}, {settings['brightness']}, {settings['locale']}"
