; @name may be a whole declarator here: syntax.py finds the name in it.
(function_definition declarator: (_) @name) @function
[(struct_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))] @struct
(enum_specifier name: (_) @name body: (_)) @enum
(type_definition type: [(struct_specifier body: (_) @body) (union_specifier body: (_) @body)] declarator: (_) @name) @struct
(type_definition type: (enum_specifier body: (_) @body) declarator: (_) @name) @enum
(type_definition declarator: (_) @name) @type
(enumerator name: (_) @name) @constant
(field_declaration declarator: (_) @name) @property
(declaration declarator: (_) @name) @variable
[(preproc_function_def name: (_) @name value: (_)? @body) (preproc_def name: (_) @name value: (_))] @macro

(preproc_include) @import
