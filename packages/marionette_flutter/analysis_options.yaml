analyzer:
  # They import packages that only an app has.
  exclude: [lib/phone/adapters/**]
  language:
    strict-casts: true
    strict-inference: true
    strict-raw-types: true

linter:
  rules:
    - always_declare_return_types
    - annotate_overrides
    - curly_braces_in_flow_control_structures
    - directives_ordering
    - prefer_final_locals
    - prefer_relative_imports
    - prefer_single_quotes
    - unawaited_futures
    - unnecessary_parenthesis
