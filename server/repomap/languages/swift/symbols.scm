(class_declaration name: (_) @name) @class
(protocol_declaration name: (_) @name) @interface
[(function_declaration "func" . _ @name) (protocol_function_declaration "func" . _ @name)] @function
(macro_declaration "macro" . (_) @name) @macro
(init_declaration "init" @name) @constructor
[(deinit_declaration "deinit" @name) (subscript_declaration "subscript" @name (computed_property) @body)] @method
[(typealias_declaration "typealias" . (_) @name) (associatedtype_declaration "associatedtype" . (_) @name)] @type
(enum_entry (simple_identifier) @name) @constant
[(property_declaration name: (pattern (simple_identifier) @name))
 (protocol_property_declaration name: (pattern (simple_identifier) @name))] @variable

(import_declaration) @import
[(simple_identifier) (type_identifier)] @use
(type_parameter . (type_identifier) @local)
