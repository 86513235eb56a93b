(function_declaration name: (_) @name) @function
(assignment_statement (variable_list . name: (_) @name) (expression_list . value: (function_definition) @value)) @function
(field name: [(identifier) (string)] @name value: (function_definition) @value) @function
(chunk (assignment_statement (variable_list name: (_) @name)) @variable)
(chunk (variable_declaration (assignment_statement (variable_list name: (_) @name)) @variable))
(function_call name: (identifier) arguments: (arguments . (string) @name (function_definition) @body)) @test

(function_call name: (identifier) arguments: (arguments (string))) @call
(chunk (return_statement (expression_list . (identifier) @returned)))
