"""What the commands' reports share: writing files, spreadsheets and web pages."""
