// GENERATED CODE - DO NOT MODIFY BY HAND

int pear() => int.parse('10');
