(class_declaration name: (_) @name) @class
[(interface_declaration name: (_) @name) (trait_declaration name: (_) @name)] @interface
(enum_declaration name: (_) @name) @enum
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method
[(const_declaration (const_element . (name) @name)) (enum_case name: (_) @name)] @constant
(property_declaration (property_element name: (variable_name (name) @name))) @property
(program (expression_statement
  (assignment_expression left: (variable_name (name) @name) right: [(anonymous_function) (arrow_function)] @value) @function))
(expression_statement
  (function_call_expression function: (name) arguments: (arguments . (argument (_ (string_content) @name)))) @constant)

(namespace_definition) @namespace
(namespace_use_declaration) @import
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @include
[(named_type (_) @use) (base_clause (_) @use) (class_interface_clause (_) @use) (use_declaration (_) @use)
 (object_creation_expression (_) @use) (attribute . (_) @use) (binary_expression "instanceof" right: (_) @use)
 (scoped_call_expression scope: (_) @use) (scoped_property_access_expression scope: (_) @use)
 (class_constant_access_expression . (_) @use) (function_call_expression function: (_) @use)]
