"""JSON-RPC to a Dart VM. Knows nothing of Marionette."""
