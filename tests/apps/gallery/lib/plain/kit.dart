/// A design system with no Material and no semantics in it.
library;

import 'package:flutter/widgets.dart';

import '../stage.dart';

const ink = Color(0xFF000000), paper = Color(0xFFFFFFFF);
const brand = Color(0xFFBBDDFF);

Widget plainApp(Widget home) => WidgetsApp(
  color: brand,
  debugShowCheckedModeBanner: false,
  textStyle: const TextStyle(color: ink, fontSize: 14, fontFamily: 'Roboto'),
  pageRouteBuilder: <T>(settings, builder) => pageRoute(builder, settings),
  home: ColoredBox(
    color: paper,
    child: SizedBox.expand(child: home),
  ),
);

PageRoute<T> pageRoute<T>(WidgetBuilder builder, [RouteSettings? settings]) =>
    PageRouteBuilder(
      settings: settings,
      pageBuilder: (context, _, _) =>
          ColoredBox(color: paper, child: builder(context)),
      transitionsBuilder: (_, animation, _, child) => SlideTransition(
        position: Tween(
          begin: const Offset(1, 0),
          end: Offset.zero,
        ).animate(animation),
        child: child,
      ),
    );

class KitButton extends StatelessWidget {
  const KitButton(this.caption, this.onTap, {super.key});

  final String caption;
  final VoidCallback? onTap;

  @override
  Widget build(BuildContext context) => GestureDetector(
    onTap: onTap,
    child: Container(
      color: brand,
      padding: const EdgeInsets.all(12),
      child: Text(caption),
    ),
  );
}

/// A button that reports its caption, or [event].
Widget button(String caption, [String? event]) =>
    KitButton(caption, does(event ?? caption));

class KitField extends StatefulWidget {
  const KitField(this.label, {super.key, this.secret = false});

  final String label;
  final bool secret;

  @override
  State<KitField> createState() => _KitFieldState();
}

class _KitFieldState extends State<KitField> {
  final controller = TextEditingController();
  final focus = FocusNode();

  @override
  Widget build(BuildContext context) => column([
    Text(widget.label),
    Container(
      color: brand,
      padding: const EdgeInsets.all(8),
      child: EditableText(
        controller: controller,
        focusNode: focus,
        obscureText: widget.secret,
        style: DefaultTextStyle.of(context).style,
        cursorColor: ink,
        backgroundCursorColor: ink,
        onChanged: (text) => did('${widget.label}=$text'),
        onSubmitted: (text) => did('submitted $text'),
      ),
    ),
  ]);
}

/// Turns for ever.
class KitSpinner extends StatefulWidget {
  const KitSpinner({super.key, this.builder});

  final Widget Function(double turn)? builder;

  @override
  State<KitSpinner> createState() => _KitSpinnerState();
}

class _KitSpinnerState extends State<KitSpinner>
    with SingleTickerProviderStateMixin {
  late final turns = AnimationController(
    vsync: this,
    duration: const Duration(seconds: 1),
  )..repeat();

  @override
  void dispose() {
    turns.dispose();
    super.dispose();
  }

  @override
  Widget build(BuildContext context) => AnimatedBuilder(
    animation: turns,
    builder: (_, _) =>
        widget.builder?.call(turns.value) ??
        Transform.rotate(
          angle: turns.value * 6.28,
          child: Container(width: 30, height: 30, color: ink),
        ),
  );
}
