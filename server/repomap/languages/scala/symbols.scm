[(class_definition name: (_) @name) (object_definition name: (_) @name)] @class
(trait_definition name: (_) @name) @interface
(enum_definition name: (_) @name) @enum
(package_object name: (_) @name) @module
[(function_definition name: (_) @name) (function_declaration name: (_) @name)] @function
(type_definition name: (_) @name) @type
[(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)] @constant
[(given_definition name: (_) @name) (val_declaration name: (_) @name) (var_declaration name: (_) @name)] @variable
(template_body [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @variable)
(compilation_unit [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @variable)

(call_expression
  function: (call_expression function: (identifier) arguments: (arguments . (string) @name))
  arguments: (block) @body) @test
(infix_expression left: [(string) @name (infix_expression right: (string) @name)] right: (block) @body) @test

(package_clause name: (_) @package)
(import_declaration) @import
[(identifier) (type_identifier)] @use
