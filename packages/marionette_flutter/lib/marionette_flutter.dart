/// Lets an AI coding agent read and drive this app through the Marionette
/// server. Call [MarionetteBinding.ensureInitialized] in `main`.
library;

export 'src/binding.dart';
export 'src/configuration.dart';
export 'src/extensions/registry.dart'
    show MarionetteExtensionCallback, registerMarionetteExtension;
export 'src/extensions/result.dart';
export 'src/extensions/schema.dart';
export 'src/log_collector.dart';
