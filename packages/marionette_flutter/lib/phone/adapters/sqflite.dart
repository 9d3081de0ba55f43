import 'package:sqflite/src/sqflite_plugin.dart';

void install() => SqflitePlugin.registerWith();
