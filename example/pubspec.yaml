name: larder
description: A small grocery shop to try Marionette on.
publish_to: none

environment:
  sdk: ^3.7.0

dependencies:
  flutter:
    sdk: flutter
  marionette_flutter:
    path: ../packages/marionette_flutter

dev_dependencies:
  flutter_test:
    sdk: flutter

flutter:
  uses-material-design: true
