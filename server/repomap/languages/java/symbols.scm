[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @class
[(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)] @interface
(enum_declaration name: (_) @name) @enum
[(method_declaration name: (_) @name) (annotation_type_element_declaration name: (_) @name)] @method
[(constructor_declaration name: (_) @name) (compact_constructor_declaration name: (_) @name)] @constructor
(field_declaration (variable_declarator name: (_) @name)) @property
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @property))
[(constant_declaration (variable_declarator name: (_) @name)) (enum_constant name: (_) @name)] @constant

(package_declaration) @package
(import_declaration) @import
[(type_identifier) @use
 (method_invocation object: (identifier) @use) (field_access object: (identifier) @use)
 (method_reference . (identifier) @use) (annotation name: (_) @use) (marker_annotation name: (_) @use)]
