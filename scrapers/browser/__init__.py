"""Running a page in a browser, for sites that show nothing without JavaScript."""
