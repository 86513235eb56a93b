[(namespace_declaration name: (_) @name) (file_scoped_namespace_declaration name: (_) @name)] @module
[(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @class
(interface_declaration name: (_) @name) @interface
(struct_declaration name: (_) @name) @struct
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
[(method_declaration name: (_) @name) (destructor_declaration name: (_) @name)
 (operator_declaration operator: _ @name) (conversion_operator_declaration "operator" @name)] @method
(local_function_statement name: (_) @name) @function
(constructor_declaration name: (_) @name) @constructor
(property_declaration name: (_) @name accessors: (_)? @body) @property
[(indexer_declaration "this" @name) (event_declaration name: (_) @name)] @property
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @property
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @property
(record_declaration (parameter_list (parameter name: (_) @name) @property))
(enum_member_declaration name: (_) @name) @constant

(using_directive) @import
(identifier) @use
(attribute name: (_) @attribute)
(_ type: (_) @typed)
[(method_declaration returns: (_) @typed) (base_list (_) @typed) (type_argument_list (_) @typed)
 (as_expression right: (_) @typed) (constant_pattern (identifier) @typed)]
