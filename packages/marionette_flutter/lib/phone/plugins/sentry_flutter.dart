import '../channels/plugin.dart';

const _methods =
    'initNativeSdk closeNativeSdk fetchNativeAppStart captureEnvelope setUser '
    'addBreadcrumb clearBreadcrumbs setContexts removeContexts setExtra '
    'removeExtra setTag removeTag setTrace discardProfiler collectProfile '
    'pauseAppHangTracking resumeAppHangTracking setReplayConfig '
    'beginNativeFrames endNativeFrames loadImageList';

/// The package hands its reports to the native SDK, so nothing is sent. It
/// leaves a breadcrumb at each step, which no reply needs.
Plugin sentry(PluginHost host) {
  final methods = {
    ...answer(null, _methods.split(' ')),
    'loadContexts': (Object? _) => const <String, Object>{},
    'displayRefreshRate': (Object? _) => 60,
  };
  return Plugin(
    'sentry_flutter',
    channels: ['sentry_flutter'],
    methods: methods,
    quiet: {...methods.keys}..remove('captureEnvelope'),
  );
}
