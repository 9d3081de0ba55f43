name: marionette_flutter
description: Lets AI coding agents read and drive a running Flutter app through the Marionette MCP server.
version: 1.0.0
publish_to: none

environment:
  sdk: ^3.6.0

dependencies:
  flutter:
    sdk: flutter

  flutter_test: any
