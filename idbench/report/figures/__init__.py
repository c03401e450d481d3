"""The figures. They are built without pyplot, so they need no display and leave no global state."""
