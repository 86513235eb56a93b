[(class_definition name: (_) @name) (class_definition (mixin_application_class . (identifier) @name))] @class
(extension_type_declaration name: (_) @name) @class
(mixin_declaration (identifier) @name) @interface
(enum_declaration name: (_) @name) @enum
(extension_declaration class: (type_identifier) @name) @impl
(type_alias (type_identifier) @name . [(type_parameters) (formal_parameter_list) "="]) @type

[(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)] @function
(operator_signature "operator" . _ @name) @method
[(constructor_signature (identifier) @name . (formal_parameter_list))
 (constant_constructor_signature (identifier) @name . (formal_parameter_list))
 (factory_constructor_signature (identifier) @name . (formal_parameter_list))
 (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))] @constructor

(static_final_declaration . (identifier) @name) @constant
(initialized_identifier_list (initialized_identifier . (identifier) @name) @variable)
(representation_declaration name: (_) @name) @property
(enum_constant name: (_) @name) @constant

(expression_statement
  . (identifier)
  . (selector (argument_part (arguments . (argument . (string_literal) @name .))))) @test

[(import_specification) (library_export)] @import
(part_directive) @part
(part_of_directive) @part_of
