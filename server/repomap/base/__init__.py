"""What every layer shares: settings, errors, limits, folders and the JSON form of results."""
