import '../channels/plugin.dart';
import '../picked_files.dart';

/// A person always chooses a small file of ours.
Plugin imagePicker(PluginHost host) {
  String picked(String extension) => pickedFile(host.storage, extension).path;
  return Plugin(
    'image_picker',
    channels: ['plugins.flutter.io/image_picker'],
    methods: {
      'pickImage': (_) => picked('jpg'),
      'pickMultiImage': (_) => [picked('jpg')],
      'pickMedia': (_) => [picked('jpg')],
      'pickVideo': (_) => picked('mp4'),
      'retrieve': (_) => null,
    },
  );
}
