import 'package:image_picker_platform_interface/image_picker_platform_interface.dart';
import 'package:image_picker_platform_interface/src/method_channel/method_channel_image_picker.dart';

void install() => ImagePickerPlatform.instance = _Picker();

/// The stock class cannot pick several videos.
class _Picker extends MethodChannelImagePicker {
  // Not in every version of the plugin, and nor is the type of its options.
  Future<List<XFile>> getMultiVideoWithOptions({Object? options}) async =>
      [await getVideo(source: ImageSource.gallery)].nonNulls.toList();
}
