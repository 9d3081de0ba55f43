import '../channels/plugin.dart';

/// A native view that we have no placeholder for, such as an advert, is blank.
Plugin platformViews(PluginHost host) => Plugin(
      'platform_views',
      channels: ['flutter/platform_views'],
      quiet: {'resize', ..._routine},
      methods: {
        'create': (args) => args['hybrid'] == true ? null : 0,
        'resize': (args) => {'width': args['width'], 'height': args['height']},
        ...answer(null, _routine),
      },
    );

const _routine = [
  'dispose',
  'offset',
  'touch',
  'setDirection',
  'clearFocus',
  'acceptGesture',
  'rejectGesture',
];
