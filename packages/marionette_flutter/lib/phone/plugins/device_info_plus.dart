import '../channels/plugin.dart';
import '../setup/setup.dart';

const _names = {'iphone': 'iPhone', 'iphone_se': 'iPhone SE', 'ipad': 'iPad'};
const _texts =
    'board bootloader brand device display fingerprint hardware host id '
    'manufacturer product name tags type computerName hostName arch kernelVersion osRelease';

Map<String, Object> _each(String names, Object value) =>
    {for (final name in names.split(' ')) name: value};

/// One map for every platform, since the app chooses which it reads it as.
Plugin deviceInfo(PluginHost host) => Plugin(
      'device_info_plus',
      channels: ['dev.fluttercommunity.plus/device_info'],
      methods: {
        'getDeviceInfo': (_) => {
              ..._each(_texts, 'Simulated'),
              ..._each('model modelName localizedModel',
                  _names[setup.model] ?? 'Pixel'),
              ..._each(
                  'isPhysicalDevice isLowRamDevice isiOSAppOnMac isiOSAppOnVision',
                  false),
              ..._each('cpuFrequency minorVersion patchVersion', 0),
              'freeDiskSize': 64 << 30,
              'totalDiskSize': 128 << 30,
              'physicalRamSize': 8192,
              'availableRamSize': 4096,
              'memorySize': 8 << 30,
              'activeCPUs': 8,
              'majorVersion': 18,
              'serialNumber': 'unknown',
              'identifierForVendor': '00000000-0000-4000-8000-000000000001',
              'systemName': 'iOS',
              'systemVersion': '18.0',
              'utsname': _each(
                  'sysname nodename release version machine', 'Simulated'),
              'version': {
                'codename': 'REL',
                'incremental': '1',
                'previewSdkInt': 0,
                'release': '15',
                'sdkInt': 35
              },
            },
      },
    );
