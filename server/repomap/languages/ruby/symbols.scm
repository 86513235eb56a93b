(class name: (_) @name) @class
(module name: (_) @name) @module
[(method name: (_) @name) (singleton_method name: (_) @name)] @function
(alias name: (identifier) @name) @method
(assignment left: [(constant) @name (scope_resolution) @name (left_assignment_list (constant) @name)]) @constant
(operator_assignment left: (constant) @name operator: "||=") @constant
(call !receiver method: (identifier) arguments: (argument_list (simple_symbol) @name)) @property
(call method: (identifier) arguments: (argument_list . [(string) (constant) (scope_resolution)] @name) block: (_) @body) @test

(call !receiver method: (identifier) arguments: (argument_list [(string) (call) (binary)])) @call
(constant) @use
