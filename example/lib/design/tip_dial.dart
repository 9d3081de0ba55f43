import 'package:flutter/material.dart';

/// A painted control. Its [Semantics] is all that makes it readable.
class TipDial extends StatelessWidget {
  const TipDial({super.key, required this.percent, required this.onChanged});

  static const most = 20;

  final int percent;
  final ValueChanged<int> onChanged;

  @override
  Widget build(BuildContext context) {
    void pick(Offset at) =>
        onChanged((at.dx / context.size!.width * most).round().clamp(0, most));
    return Semantics(
      label: 'Tip',
      value: '$percent%',
      child: GestureDetector(
        onTapUp: (tap) => pick(tap.localPosition),
        onHorizontalDragUpdate: (drag) => pick(drag.localPosition),
        child: CustomPaint(
          size: const Size.fromHeight(48),
          painter: _Bars(percent, Theme.of(context)),
        ),
      ),
    );
  }
}

class _Bars extends CustomPainter {
  _Bars(this.percent, this.theme);

  final int percent;
  final ThemeData theme;

  @override
  void paint(Canvas canvas, Size size) {
    final colors = theme.colorScheme;
    final step = size.width / TipDial.most;
    for (var i = 0; i < TipDial.most; i++) {
      final height = size.height * (i + 3) / (TipDial.most + 2);
      final bar =
          Offset(i * step, size.height - height) & Size(step - 4, height);
      canvas.drawRRect(
        RRect.fromRectAndRadius(bar, const Radius.circular(3)),
        Paint()..color = i < percent ? colors.primary : colors.outlineVariant,
      );
    }
    TextPainter(
        text: TextSpan(text: 'Tip $percent%', style: theme.textTheme.bodyLarge),
        textDirection: TextDirection.ltr,
      )
      ..layout()
      ..paint(canvas, Offset.zero)
      ..dispose();
  }

  @override
  bool shouldRepaint(_Bars old) => old.percent != percent || old.theme != theme;
}
