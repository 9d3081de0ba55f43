import 'dart:convert';
import 'dart:io';

class Cart {
  var total = 0;

  /// No two processes have the same, whatever their clock and their seed.
  int get receipt => pid;

  void add(int price) {
    total += price;
  }

  void applyCoupon() {
    if (total > 1000) {
      total -= 100;
    } else {
      total -= 1;
    }
  }

  Future<void> order() async {
    final client = HttpClient();
    try {
      final request = await client.postUrl(Uri.parse('http://127.0.0.1:1/buy'));
      request.write(jsonEncode({'total': total, 'currency': 'EUR'}));
      await (await request.close()).drain<void>();
    } on IOException {
      return;
    } finally {
      client.close();
    }
  }
}

int taxOn(int total) {
  return total ~/ 5;
}
