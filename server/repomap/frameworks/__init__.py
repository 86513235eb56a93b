"""How frameworks wire an application together: routes, entry points, and what strings refer to."""
