(class_declaration "interface" name: (_) @name (class_body)? @body) @interface
(class_declaration name: (_) @name (enum_class_body) @body) @enum
(class_declaration name: (_) @name (class_body)? @body) @class
(object_declaration name: (_) @name (class_body)? @body) @class
(companion_object name: (_) @name @class) ; its members stay those of the class, as callers see them
(annotated_expression (infix_expression (_) @name .) @class)
(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (block)? @body) @constructor
(type_alias type: (identifier) @name) @type
(enum_entry (identifier) @name) @constant
(class_parameter ["val" "var"] . (identifier) @name) @property
[(source_file (property_declaration (variable_declaration (identifier) @name)) @variable)
 (class_body (property_declaration (variable_declaration (identifier) @name)) @variable)
 (enum_class_body (property_declaration (variable_declaration (identifier) @name)) @variable)]

(package_header) @package
(import) @import
(identifier) @use
[(parameter . (identifier) @local) (class_parameter (identifier) @local) (variable_declaration (identifier) @local)]
