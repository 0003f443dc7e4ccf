"""The plain frozen values that jobs return and exports write."""
