import 'dart:io';

import 'package:device_info_plus/device_info_plus.dart';
import 'package:device_info_plus_platform_interface/device_info_plus_platform_interface.dart';
import 'package:device_info_plus_platform_interface/method_channel/method_channel_device_info.dart';

void install() =>
    DeviceInfoPlatform.instance = _Device(DeviceInfoPlatform.instance);

/// `dart:io` still names the host, so an app may read the answer as the host's
/// kind, which on Linux and Windows is a cast.
class _Device extends MethodChannelDeviceInfo {
  _Device(this._host);

  final DeviceInfoPlatform _host;

  @override
  Future<BaseDeviceInfo> deviceInfo() async {
    final data = (await super.deviceInfo()).data;
    return Platform.isWindows ? _host.deviceInfo() : _Info(data);
  }
}

class _Info extends LinuxDeviceInfo {
  _Info(this.data)
      : super(
          name: 'Simulated',
          id: 'simulated',
          prettyName: 'Simulated',
          machineId: '0',
        );

  @override
  final Map<String, dynamic> data;
}
