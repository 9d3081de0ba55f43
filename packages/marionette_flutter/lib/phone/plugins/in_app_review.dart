import '../channels/plugin.dart';

Plugin inAppReview(PluginHost host) => Plugin(
      'in_app_review',
      channels: ['dev.britannio.in_app_review'],
      methods: {
        'isAvailable': (_) => true,
        'requestReview': (_) => const Left('asked_for_review', ''),
        'openStoreListing': (_) =>
            const Left('opened', 'its page in the store'),
      },
    );
