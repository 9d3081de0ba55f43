name: gallery
description: Screens that are hard to read or to drive, for the tests.
publish_to: none

environment:
  sdk: ^3.10.0

dependencies:
  flutter:
    sdk: flutter
  marionette_flutter:
    path: ../../../packages/marionette_flutter

dev_dependencies:
  flutter_test:
    sdk: flutter

flutter:
  uses-material-design: true
  assets:
    - assets/
