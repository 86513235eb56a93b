(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
[(internal_module name: (_) @name) (module name: (_) @name)] @module

(function_signature name: (_) @name) @function @stub
(class_body [(method_signature name: (_) @name) (abstract_method_signature name: (_) @name)] @method @stub)
(interface_body (method_signature name: (_) @name) @method)
(interface_body (property_signature name: (_) @name) @property)
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)] @value) @method
(public_field_definition name: (_) @name) @property
(enum_body [(property_identifier) @name (enum_assignment name: (_) @name)] @constant)
(ambient_declaration (_ (variable_declarator name: (identifier) @name) @variable))

(export_statement "=" (_) @default)
(program (comment) @directive)
