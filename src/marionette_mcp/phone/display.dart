// Changes the screen under a running app, through the hooks that the engine
// itself calls. They are private, so the server evaluates this function inside
// `dart:ui`. A Flutter that has changed them fails to compile it, and nothing
// is touched. `store` keeps the real settings, and `hooks` are those of
// the phone's `Hardware`.
void changeDisplay(Map store, Map hooks, Map wanted) {
  // The seam may give another for `instance`.
  final d = PlatformDispatcher._instance;
  final view = d.implicitView ?? d.views.first;
  void show(Size size, double ratio, ViewPadding edges, double keyboard) {
    final was = view._viewConfiguration;
    d._updateWindowMetrics(
      view.viewId,
      _ViewConfiguration(
        devicePixelRatio: ratio,
        size: size,
        viewPadding: edges,
        viewInsets: ViewPadding._(left: 0, top: 0, right: 0, bottom: keyboard),
        padding: ViewPadding._(
          left: edges.left,
          top: edges.top,
          right: edges.right,
          bottom: math.max(0, edges.bottom - keyboard),
        ),
        gestureSettings: was.gestureSettings,
        displayId: was.displayId,
        viewConstraints: ViewConstraints.tight(size), // Newer Flutters only.
      ),
    );
  }

  final fakes = (hooks['fakes'] ??= <Size>{}) as Set<Size>;
  if (!fakes.contains(view.physicalSize)) hooks['size'] = view.physicalSize;
  hooks['inset'] = (double height) {
    final ratio = view.devicePixelRatio;
    if (view.viewInsets.bottom == height * ratio) return;
    show(view.physicalSize, ratio, view.viewPadding, height * ratio);
  };

  if (wanted['reset'] == true && store.isNotEmpty) {
    hooks['again'] = store['again'];
    d._updateWindowMetrics(view.viewId, store['view'] as _ViewConfiguration);
    d._updateUserSettingsData(store['settings'] as String);
    d._updateLocales(store['locales'] as List<String>);
    store.clear();
  }
  if (wanted.keys.every(const {'exact', 'reset'}.contains)) return;

  if (store.isEmpty) store['again'] = hooks['again'];
  store['view'] ??= view._viewConfiguration;
  store['settings'] ??= json.encode({
    'textScaleFactor': d.textScaleFactor,
    'alwaysUse24HourFormat': d.alwaysUse24HourFormat,
    'platformBrightness': d.platformBrightness.name,
    'brieflyShowPassword': d.brieflyShowPassword,
    'nativeSpellCheckServiceDefined': d.nativeSpellCheckServiceDefined,
    'configurationId': d._configuration.configurationId,
  });
  store['locales'] ??= <String>[
    for (final l in d.locales) ...[
      l.languageCode,
      l.countryCode ?? '',
      l.scriptCode ?? '',
      '',
    ],
  ];

  if ((wanted['size'] ?? wanted['orientation']) != null) {
    final real = store['view'] as _ViewConfiguration;
    var sides = switch (wanted['size']) {
      [final int width, final int height] => Size(width / 1, height / 1),
      _ => real.size / real.devicePixelRatio,
    };
    final now = sides.width > sides.height ? 'landscape' : 'portrait';
    final held = wanted['orientation'] ?? now;
    // A bare size is a window's, which an app's preference does not turn.
    final isPhone = (wanted['orientation'] ?? wanted['turned']) != null;
    final isTurned = isPhone && (hooks['lockedTo'] ?? held) != held;
    hooks['isTurned'] = isTurned;
    if ((held != now) != isTurned) sides = sides.flipped;
    // The pixel ratio shrinks until the whole screen fits a real window.
    final fit = math.min(
      real.size.width / sides.width,
      real.size.height / sides.height,
    );
    final own = (wanted['ratio'] as num?)?.toDouble();
    final ratio = wanted['exact'] == true && own != null
        ? own
        : math.min(own ?? real.devicePixelRatio, fit);
    final padding = wanted[isTurned ? 'turned' : 'padding'] as List?;
    final edges = [
      for (final edge in padding ?? [0, 0, 0, 0]) (edge as int) * ratio,
    ];
    fakes.add(sides * ratio);
    // A phone sends its metrics again whenever its keyboard or its bars move.
    hooks['again'] = () {
      final isOurs = fakes.contains(view.physicalSize);
      if (!isOurs) store['view'] = view._viewConfiguration;
      const settings = {'reset', 'text_scale', 'brightness', 'locale'};
      final shape = {...wanted}..removeWhere((k, _) => settings.contains(k));
      changeDisplay(store, hooks, shape);
    };
    show(
      sides * ratio,
      ratio,
      ViewPadding._(
        left: edges[0],
        top: edges[1],
        right: edges[2],
        bottom: edges[3],
      ),
      0,
    );
  }
  if ((wanted['text_scale'] ?? wanted['brightness']) != null) {
    d._updateUserSettingsData(
      json.encode({
        ...json.decode(store['settings'] as String) as Map,
        // Without the platform's id, text is scaled by the factor alone.
        'configurationId': null,
        'textScaleFactor': wanted['text_scale'] ?? d.textScaleFactor,
        'platformBrightness': wanted['brightness'] ?? d.platformBrightness.name,
      }),
    );
  }
  if (wanted['locale'] case final List<Object?> parts) {
    d._updateLocales([...parts.cast<String>(), '']);
  }
}
