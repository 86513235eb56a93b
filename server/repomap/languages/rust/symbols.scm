[(function_item name: (_) @name) (function_signature_item name: (_) @name)] @function
[(struct_item name: (_) @name) (union_item name: (_) @name)] @struct
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @interface
(impl_item type: (_) @name) @impl
(mod_item name: (_) @name body: (_)) @module
[(type_item name: (_) @name) (associated_type name: (_) @name)] @type
[(const_item name: (_) @name) (enum_variant name: (_) @name)] @constant
(static_item name: (_) @name) @variable
(struct_item body: (field_declaration_list (field_declaration name: (_) @name) @property))
(macro_definition name: (_) @name) @macro

(mod_item) @mod
[(use_declaration) (extern_crate_declaration)] @import
[(scoped_identifier) (scoped_type_identifier)] @path
(token_tree [(identifier) (crate) (super)] @path . "::")
[(macro_definition) (macro_invocation)] @tokens
[(macro_invocation macro: (identifier) @invoked) (token_tree (identifier) @invoked . "!")]
