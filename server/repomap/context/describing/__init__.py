"""Choose what to describe next, and have a chat model or an agent describe it."""
