import '../channels/plugin.dart';

Plugin fluttertoast(PluginHost host) => Plugin(
      'fluttertoast',
      channels: ['PonnamKarthik/fluttertoast'],
      methods: {
        'showToast': (args) => Left('toasted', '${args['msg']}', true),
        'cancel': (_) => true,
      },
    );
