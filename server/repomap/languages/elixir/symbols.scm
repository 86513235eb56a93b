; Everything is a call in Elixir: syntax.py tells definitions by the name that is called.
(call target: (identifier) (arguments . [(alias) (call) (identifier) (binary_operator) (string)] @name)) @function
(unary_operator operator: "@" operand: (call target: (identifier) @name)) @constant

(call target: (identifier) (arguments . [(alias) (dot) (identifier)])) @call
(alias) @use
