import 'package:file_picker/src/platform/file_picker_method_channel.dart';
import 'package:file_picker/src/platform/file_picker_platform_interface.dart';

void install() => FilePickerPlatform.instance = MethodChannelFilePicker();
