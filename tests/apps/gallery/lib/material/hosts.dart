/// Flutter's widgets that hold, swap or stand in for those of the author.
library;

import 'package:flutter/cupertino.dart';
import 'package:flutter/material.dart';

import '../stage.dart';
import 'pages.dart';

final Scenes hostScenes = {
  'swapped': () => Keep(
    false,
    (second, set) => column([
      AnimatedCrossFade(
        firstChild: textButton('First', () => set(true)),
        secondChild: textButton('Second', does('second')),
        crossFadeState: CrossFadeState.values[second ? 1 : 0],
        duration: const Duration(milliseconds: 50),
      ),
      const ExpansionTile(title: Text('More'), children: [Text('Inside')]),
    ]),
  ),
  'folders': () => column([
    ExpansionTile(
      title: const Text('Outer'),
      trailing: textButton('Share', does('share')),
      initiallyExpanded: true,
      children: const [
        ExpansionTile(title: Text('Inner'), children: [Text('Deep')]),
      ],
    ),
    const CupertinoExpansionTile(title: Text('Other'), child: Text('Body')),
  ]),
  'search': () => SearchAnchor.bar(
    barHintText: 'Find',
    suggestionsBuilder: (_, query) => [Text('Results for ${query.text}')],
  ),
  'invisible field': () => Align(
    alignment: Alignment.topLeft,
    child: Opacity(opacity: 0, child: field('Code')),
  ),
  'nested navigator': () => Navigator(
    onGenerateInitialRoutes: (_, _) => [
      for (final name in ['List', 'Detail'])
        MaterialPageRoute<void>(builder: (_) => Text(name)),
    ],
  ),
  'quantities': () => ListView(
    children: [
      for (final name in ['Tea', 'Jam'])
        ListTile(
          title: Text(name),
          trailing: Row(
            mainAxisSize: MainAxisSize.min,
            children: [
              const Text('1'),
              IconButton(onPressed: does(name), icon: const Icon(Icons.add)),
            ],
          ),
        ),
    ],
  ),
  'unbounded': () => column([const Text('Title'), ListView()]),
};
