[(function_declaration name: (_) @name) (generator_function_declaration name: (_) @name)] @function
[(function_expression name: (_) @name) (generator_function name: (_) @name)] @function
[(class_declaration name: (_) @name) (class name: (_) @name)] @class
(method_definition name: (_) @name) @method

; Functions and classes that are named by what they are assigned to.
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @function
(variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: [(identifier) @wrapper (member_expression property: (_) @wrapper)]
    arguments: (arguments . [(arrow_function) (function_expression)] @value))
  (#eq? @wrapper "useCallback")) @function
(variable_declarator name: (identifier) @name value: (class) @value) @class
(assignment_expression
  left: [(identifier) @name (member_expression object: (_) @owner property: (_) @name)]
  right: [(arrow_function) (function_expression) (generator_function)] @value) @function
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @function
(export_statement
  "default" @name
  value: [(arrow_function) (function_expression !name) (generator_function !name)] @value) @function
(export_statement "default" @name value: (class !name) @value) @class

(program [(lexical_declaration (variable_declarator name: (identifier) @name) @variable)
          (variable_declaration (variable_declarator name: (identifier) @name) @variable)])
(export_statement (_ (variable_declarator name: (identifier) @name) @variable))
[(shorthand_property_identifier_pattern) @name @variable
 (pair_pattern value: (identifier) @name @variable)
 (array_pattern (identifier) @name @variable)
 (rest_pattern (identifier) @name @variable)
 (assignment_pattern left: (identifier) @name @variable)]
(program (expression_statement
  (assignment_expression left: (member_expression object: (_) @owner property: (_) @name)) @variable))

(call_expression
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function) (function_expression)] @body)) @test

[(import_statement) (export_statement source: (_))] @import
(export_statement (export_clause (export_specifier) @exported) !source)
[(export_statement value: (_) @default) (export_statement "default" declaration: (_) @default)]
(program (expression_statement (assignment_expression left: (member_expression)) @assigned))
(call_expression function: [(import) (identifier)] arguments: (arguments . [(string) (template_string)])) @call
