"""The pages for subscriptions, folders, labels, import and export, and health."""
