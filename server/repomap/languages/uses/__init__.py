"""Read what a file's code uses, and what it says about types. Nothing here looks at a second file."""
