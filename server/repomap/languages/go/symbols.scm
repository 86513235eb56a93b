(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
[(type_spec name: (_) @name) (type_alias name: (_) @name)] @type
(type_spec type: (interface_type (method_elem name: (_) @name) @method))
(type_spec type: (struct_type (field_declaration_list (field_declaration (field_identifier) @name) @property)))
(source_file (const_declaration (const_spec (identifier) @name) @constant))
(source_file (var_declaration (var_spec (identifier) @name value: (expression_list . (func_literal) @value)) @function))
(source_file (var_declaration [(var_spec (identifier) @name) @variable
                               (var_spec_list (var_spec (identifier) @name) @variable)]))
(call_expression
  function: [(identifier) (selector_expression operand: (identifier))]
  arguments: (argument_list . (_) @name (func_literal) @body)) @test

(package_clause (package_identifier) @package)
(import_spec) @import
[(identifier) (type_identifier) (package_identifier)] @use
(selector_expression field: (_) @member)

; Names that are bound inside the file, and so are no use of the package's.
[(parameter_declaration (identifier) @local) (variadic_parameter_declaration (identifier) @local)
 (type_parameter_declaration (identifier) @local) (var_spec (identifier) @local) (const_spec (identifier) @local)]
[(short_var_declaration left: (expression_list (identifier) @local))
 (range_clause left: (expression_list (identifier) @local))
 (receive_statement left: (expression_list (identifier) @local))
 (type_switch_statement alias: (expression_list (identifier) @local))]
(keyed_element . (literal_element (identifier) @key))
