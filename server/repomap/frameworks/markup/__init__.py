"""What templates use. Each framework has one module of rules, over the shared reading of tags and expressions."""
