(function_definition name: (identifier) @name) @function
(class_definition name: (identifier) @name) @class
(type_alias_statement . (type [(identifier) @name (generic_type (identifier) @name)])) @type

(assignment left: (identifier) @name right: (lambda) @value) @function
(assignment left: (identifier) @name) @variable
(assignment
  left: [(pattern_list [(identifier) @name (list_splat_pattern (identifier) @name)])
         (tuple_pattern [(identifier) @name (list_splat_pattern (identifier) @name)])
         (list_pattern [(identifier) @name (list_splat_pattern (identifier) @name)])
         (_ [(tuple_pattern (identifier) @name) (list_pattern (identifier) @name)])]) @variable

[(import_statement) (import_from_statement)] @import
