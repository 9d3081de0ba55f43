import 'package:flutter/foundation.dart';

import '../channels/plugin.dart';

/// No consent is needed, and no advert ever arrives.
Plugin mobileAds(PluginHost host) => Plugin(
      'google_mobile_ads',
      channels: ['plugins.flutter.io/google_mobile_ads'],
      methods: {
        'MobileAds#initialize': (_) =>
            {r'$type': 137, 'value': const <String, Object>{}},
        'ConsentInformation#getConsentStatus': (_) =>
            defaultTargetPlatform == TargetPlatform.iOS ? 2 : 1,
        'ConsentInformation#canRequestAds': (_) => true,
        'ConsentInformation#isConsentFormAvailable': (_) => false,
        'ConsentInformation#getPrivacyOptionsRequirementStatus': (_) => 0,
        ...answer(null, [
          'UserMessagingPlatform#loadAndShowConsentFormIfRequired',
          'AdSize#getAnchoredAdaptiveBannerAdSize',
        ]),
      },
    );
