(class name: (_) @name) @class
(module name: (_) @name) @module
[(method name: (_) @name) (singleton_method name: (_) @name)] @function
(assignment left: [(constant) (scope_resolution)] @name) @constant
(call !receiver method: (identifier) arguments: (argument_list (simple_symbol) @name)) @property
(call method: (identifier) arguments: (argument_list . [(string) (constant) (scope_resolution)] @name) block: (_) @body) @test

(call !receiver method: (identifier) arguments: (argument_list [(string) (call)])) @call
(constant) @use
