"""`match`: a referee for any players."""
